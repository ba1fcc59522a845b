/** The part of the project's Playwright configuration that the runtime follows. */

import { createRequire } from "node:module";
import path from "node:path";
import { locatePlaywright } from "../api/playwright-core";
import type { Fixtures } from "./fixtures";

export interface Config {
  /** The folder that the other paths are relative to. */
  rootDir: string;
  /** Where a relative path template starts, if not at the root. */
  configDir?: string;
  testDir: string;
  snapshotDir?: string;
  snapshotPathTemplate?: string;
  ariaSnapshotPathTemplate?: string;
  projectName: string;
  timeout: number;
  expectTimeout: number;
  toPass: { timeout?: number; intervals?: number[] };
  use: Record<string, unknown>;
  /** Built-in fixtures, such as `page`. */
  fixtures: Fixtures;
  /** Fixtures that replace the project's own definitions of the same names. */
  overrides: Fixtures;
  /** Whether an unhandled error is the app's, which Playwright would not see, and not the test's. */
  isAppError?(error: unknown): boolean;
}

export const config: Config = {
  rootDir: process.cwd(),
  testDir: ".",
  projectName: "",
  timeout: 30_000,
  expectTimeout: 5_000,
  toPass: {},
  use: {},
  fixtures: {},
  overrides: {},
};

export function configure(settings: Partial<Config>): void {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  Object.assign(config, Object.fromEntries(given));
}

/** Loads a module as the project's Playwright would. */
export function requireAsPlaywright(): NodeJS.Require {
  const fromProject = createRequire(path.resolve(config.rootDir, "package.json"));
  return createRequire(fromProject.resolve("@playwright/test"));
}

locatePlaywright(() => requireAsPlaywright().resolve("playwright"));
