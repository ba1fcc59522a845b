/**
 * Runs the Playwright projects that the tests depend on, and later their teardowns. Their specs are not copied:
 * they run as they are, on the emulator, in a vitest process of their own.
 */

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import type { JSONReport } from "@playwright/test/reporter";

import {
  type PlaywrightProject,
  type RunningApp,
  SET_UP_VARIABLE,
  type SetUpRun,
  type Settings,
} from "../settings";
import { untilBuilt } from "./built";
import { vitestCommand } from "./files";

const run = promisify(execFile);

export class SetUpProjects {
  private readonly settings: Settings & { root: string };
  private readonly app: RunningApp;
  private readonly vitestConfig: string;
  /** Each project that has begun, and its end. */
  private readonly begun = new Map<PlaywrightProject, Promise<void>>();

  constructor(settings: Settings & { root: string }, app: RunningApp, vitestConfig: string) {
    this.settings = settings;
    this.app = app;
    this.vitestConfig = vitestConfig;
  }

  /** Runs what a project depends on, and has not run yet. */
  async setUp(dependent: PlaywrightProject): Promise<void> {
    await this.runDependencies(dependent, dependent);
    this.begun.set(dependent, Promise.resolve());
  }

  async tearDown(): Promise<void> {
    const names = [...this.begun.keys()].reverse().flatMap(({ teardown }) => teardown ?? []);
    this.begun.clear();
    for (const project of this.named([...new Set(names)])) await this.run(project, project);
  }

  private async runDependencies(
    { dependencies = [] }: PlaywrightProject,
    dependent: PlaywrightProject,
  ): Promise<void> {
    for (const project of this.named(dependencies)) {
      await this.runDependencies(project, dependent);
      if (!this.begun.has(project)) this.begun.set(project, this.run(project, dependent));
      await this.begun.get(project);
    }
  }

  private named(names: string[]): PlaywrightProject[] {
    return names.flatMap(
      (name) => this.app.projects.find(({ projectName }) => projectName === name) ?? [],
    );
  }

  private async node(what: string, args: string[], env: object): Promise<void> {
    const options = {
      cwd: this.settings.root,
      env: { ...process.env, ...env },
      maxBuffer: Infinity,
    };
    await run(process.execPath, args, options).catch(({ stdout = "", stderr = "" }) => {
      throw new Error(`${what}:\n\n${stdout}${stderr}`);
    });
  }

  /** Playwright knows which files a project has. */
  private async files({ projectName }: PlaywrightProject): Promise<string[]> {
    const config = path.join(this.settings.root, this.settings.playwrightConfig);
    const folder = await mkdtemp(path.join(os.tmpdir(), "migrate-set-up-"));
    const report = path.join(folder, "list.json");
    const list = [
      "test",
      "--config",
      config,
      "--project",
      projectName,
      "--no-deps",
      "--list",
      "--reporter=json",
      "--pass-with-no-tests",
    ];
    try {
      const cli = createRequire(config).resolve("@playwright/test/cli");
      await this.node(`Playwright cannot list its project "${projectName}"`, [cli, ...list], {
        PLAYWRIGHT_JSON_OUTPUT_NAME: report,
        PLAYWRIGHT_JSON_OUTPUT_FILE: report,
      });
      const listed: JSONReport = JSON.parse(await readFile(report, "utf8"));
      return listed.suites.map(({ file }) => path.join(listed.config.rootDir, file));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  private async run(project: PlaywrightProject, dependent: PlaywrightProject): Promise<void> {
    const files = await this.files(project);
    if (!files.length) return;
    await untilBuilt(this.app);
    const task: SetUpRun = { files, app: { ...this.app, playwright: project } };
    const { storageState } = dependent.use;
    // A Vite app's tests may count on a state that Playwright has saved.
    const hasState =
      !!this.app.server && typeof storageState === "string" && existsSync(storageState);
    await this.node(
      `The Playwright project "${project.projectName}", which the tests depend on, failed on the emulator`,
      [vitestCommand(), "run", "--config", this.vitestConfig, "--reporter=default"],
      { [SET_UP_VARIABLE]: JSON.stringify(task) },
    ).catch((error: Error) => {
      if (!hasState) throw error;
      console.warn(`${error.message}\nThe tests run with the ${storageState} that was there.`);
    });
  }
}
