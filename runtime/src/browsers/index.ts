/**
 * The migrated files under Playwright itself. Under vitest, the `spa` entry takes this one's place.
 * In a CommonJS project Playwright may compile it to CommonJS, so it cannot use `import.meta`.
 */

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

import type { PlaywrightTestConfig, TestType } from "@playwright/test";

import { isHeldBack } from "../page/held-back";
import type { Settings } from "../spa/settings";
import { anchored } from "./paths";
import { type MigratedFile, projectsFor } from "./projects";
import { specOf } from "./selection";

/** Set in each of Playwright's processes, since each loads the config first. */
let run: { root: string; testDirOf(project: string, spec: string): string | undefined } | undefined;

function migratedFiles(folder: string, root: string): MigratedFile[] {
  return fs
    .readdirSync(folder)
    .filter((name) => /\.migrated\.[cm]?[jt]sx?$/.test(name))
    .map((name) => ({ name, spec: specOf(path.join(folder, name), root) }));
}

/** The project's own config, with each project running the files that came from its specs. */
export function inBrowsers(
  own: PlaywrightTestConfig,
  settings: Settings,
  root: string,
): PlaywrightTestConfig {
  const config = anchored(own, path.resolve(root, path.dirname(settings.playwrightConfig)), root);
  const glob = path.posix.dirname(settings.include[0] ?? "");
  const folder = path.resolve(root, glob.replace(/\\(.)/g, "$1"));
  const { projects, testDirOf } = projectsFor(config, folder, migratedFiles(folder, root), root);
  run = { root, testDirOf };
  return { ...config, projects };
}

function playwrightTest(root: string): TestType<object, object> {
  const load = createRequire(path.join(root, "package.json"));
  try {
    return load("@playwright/test").test;
  } catch {
    return load("playwright/test").test;
  }
}

/** Names the Playwright spec that this file came from, whose baselines it reads. */
export function migratedFrom(spec: string): void {
  if (!run && process.env.VITEST)
    throw new Error(
      "Migrated tests run with the vitest config that `migrate init` wrote: pass it with --config.",
    );
  const test = playwrightTest(run?.root ?? process.cwd());
  if (!run) {
    test.skip(true, "A migrated test: run it with --config playwright.migrated.config.ts");
    return;
  }
  const { root, testDirOf } = run;
  const file = path.resolve(root, spec);
  test.beforeEach(() => {
    const info = test.info();
    // Playwright names baselines after this private field; no option gives a file another name.
    if (!("_requireFile" in info))
      throw new Error(`This version of Playwright cannot be pointed at the baselines of ${spec}`);
    const isOff = isHeldBack(String(info._requireFile), info.titlePath.slice(1));
    test.skip(isOff, "It did not verify, so its original runs instead");
    const testDir = testDirOf(info.project.name, file) ?? info.project.testDir;
    Object.assign(info, { _requireFile: file, file, project: { ...info.project, testDir } });
  });
}
