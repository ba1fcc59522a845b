/** The part of the project's Playwright configuration that the runtime follows. */

import type { Fixtures } from "./fixtures";

export interface Config {
  /** The folder that the other paths are relative to. */
  rootDir: string;
  /** Where a relative path template starts, if not at the root. */
  configDir?: string;
  /** A file of the Playwright that runs the tests. The default is the one that the root has. */
  playwrightFile?: string;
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
  /** Stands for `request.newContext`. */
  newRequestContext?(options?: object): Promise<object>;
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
