/** Loads the Playwright config afresh for each run, so that its options stay the only copy. */

import os from "node:os";
import path from "node:path";

import type { PlaywrightTestConfig } from "@playwright/test";
import type * as Vite from "vite";

import { selectionOf, serving } from "../../browsers/selection";
import type { PlaywrightProject, Settings } from "../settings";

interface Loaded {
  project: PlaywrightProject;
  projects: PlaywrightProject[];
  /** The environment and the address of the config's web server. */
  serverEnv: Record<string, string>;
  serverURL?: string;
  /** Whether Playwright would run no test until `/` answers. */
  waitsForFrontPage: boolean;
}

function workersOf(workers: string | number): number {
  const share = (Number.parseInt(String(workers)) / 100) * os.cpus().length;
  return Math.max(1, String(workers).endsWith("%") ? Math.floor(share) : Number(workers));
}

export function projectOf(
  config: PlaywrightTestConfig,
  settings: Settings & { root: string },
): PlaywrightProject {
  const { root, playwrightConfig, playwrightProject } = settings;
  const projects = config.projects ?? [{}];
  const own = playwrightProject
    ? projects.find(({ name }) => name === playwrightProject)
    : projects.find(({ name = "" }) => !serving(projects).has(name));
  if (!own)
    throw new Error(
      `${playwrightConfig} has no project named "${playwrightProject}"; run migrate again`,
    );
  const {
    testDir = ".",
    snapshotDir,
    snapshotPathTemplate,
    timeout,
    expect,
  } = { ...config, ...own };
  const folder = path.dirname(path.join(root, playwrightConfig || "none"));
  const use = { ...config.use, ...own.use };
  if (typeof use.storageState === "string")
    use.storageState = path.resolve(folder, use.storageState);
  // A test that asks for its browser is told what its original is told.
  if (settings.playwrightProjects) use.browserName ??= use.defaultBrowserType;

  return {
    projectName: own.name ?? "",
    configDir: folder,
    testDir: path.resolve(folder, testDir),
    snapshotDir: snapshotDir && path.resolve(folder, snapshotDir),
    snapshotPathTemplate,
    ariaSnapshotPathTemplate: expect?.toMatchAriaSnapshot?.pathTemplate,
    timeout,
    expectTimeout: expect?.timeout,
    toPass: expect?.toPass,
    use,
    dependencies: own.dependencies,
    teardown: own.teardown,
    workers: Math.min(workersOf(config.workers ?? "50%"), workersOf(own.workers ?? Infinity)),
    selection: selectionOf(config, own, folder),
    rootTestDir: path.resolve(folder, config.testDir ?? "."),
    tags: [config.tag ?? []].flat(),
  };
}

export function allProjects(
  config: PlaywrightTestConfig,
  settings: Settings & { root: string },
): PlaywrightProject[] {
  return (config.projects ?? []).map(({ name = "" }) =>
    projectOf(config, { ...settings, playwrightProject: name }),
  );
}

export async function readPlaywrightConfig(
  vite: typeof Vite,
  settings: Settings & { root: string },
): Promise<Loaded> {
  const { root, playwrightConfig } = settings;
  const file = playwrightConfig && path.join(root, playwrightConfig);
  const loaded = file
    ? await vite.loadConfigFromFile({ command: "serve", mode: "test" }, file, root, "silent")
    : null;
  const config = (loaded?.config ?? {}) as PlaywrightTestConfig;

  const project = projectOf(config, settings);
  const { baseURL } = project.use as { baseURL?: string };
  const servers = [config.webServer ?? []].flat();
  const port = servers.length === 1 && servers[0]?.port;
  const servesApp = ({ url, port: its }: (typeof servers)[number]): boolean =>
    servers.length === 1 || !!baseURL?.includes(`:${its ?? (url && new URL(url).port)}`);
  const own = servers.find(servesApp);
  return {
    project,
    projects: allProjects(config, settings),
    serverEnv: own?.env ?? {},
    waitsForFrontPage: /^https?:\/\/[^/]+\/?$/.test(own?.url ?? ""),
    serverURL: port ? `http://localhost:${port}` : undefined,
  };
}
