/** Playwright resolves a config's paths from its file's folder. Ours is in the root; the project's may not be. */

import path from "node:path";

import type { PlaywrightTestConfig } from "@playwright/test";

const PATHS = new Set([
  "testDir",
  "outputDir",
  "snapshotDir",
  "snapshotPathTemplate",
  "pathTemplate",
  "stylePath",
  "tsconfig",
  "cwd",
  "outputFile",
  "outputFolder",
]);
/** These may also name a package. */
const MODULES = new Set(["globalSetup", "globalTeardown", "reporter"]);
const NESTED = new Set([
  "projects",
  "webServer",
  "reporter",
  "expect",
  "toHaveScreenshot",
  "toMatchAriaSnapshot",
]);

/** `own`, which lives in `folder`, as a config in `root` that means the same. */
export function anchored(
  own: PlaywrightTestConfig,
  folder: string,
  root: string,
): PlaywrightTestConfig & { testDir: string } {
  const visit = (value: unknown, key: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => visit(item, key));
    if (typeof value === "string") {
      const isPath = PATHS.has(key) || (MODULES.has(key) && /^\.|\.[cm]?[jt]s$/.test(value));
      return isPath && !/^\{(test|snapshot)Dir\}/.test(value) ? path.resolve(folder, value) : value;
    }
    if (!value || typeof value !== "object" || !(key === "" || NESTED.has(key))) return value;
    const entries = Object.entries(key === "webServer" ? { cwd: ".", ...value } : value);
    return Object.fromEntries(entries.map(([name, item]) => [name, visit(item, name)]));
  };
  const config = folder === root ? own : (visit(own, "") as PlaywrightTestConfig);
  return { ...config, testDir: path.resolve(folder, config.testDir ?? ".") };
}
