/** The files of the project's own `playwright-core`. */

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { runInThisContext } from "node:vm";
import { unsupported } from "../base/errors";

let findPlaywright: () => string;

/** `find` returns a file of the `playwright` package. The host calls this before any test runs. */
export function locatePlaywright(find: () => string): void {
  findPlaywright = find;
}

/** The path of a file of `playwright-core`, whether or not the package exports it. */
export function inCore(file: string): string {
  const fromPlaywright = createRequire(findPlaywright());
  return path.join(fromPlaywright.resolve("playwright-core/package.json"), "..", file);
}

export function requireFromCore<Module>(file: string): Module {
  const path = inCore(file);
  return createRequire(path)(path);
}

let minor: number | undefined;

/** Whether the project's Playwright is older than 1.`version`. */
export function isBefore(version: number): boolean {
  minor ??= Number(requireFromCore<{ version: string }>("package.json").version.split(".")[1]);
  return minor < version;
}

/** A script that Playwright runs in pages. It is a one-line string literal, in its own file or in a bundle. */
export function pageScript(name: "injectedScript" | "utilityScript" | "clock"): string {
  const file = [`lib/generated/${name}Source.js`, "lib/coreBundle.js"].map(inCore).find(existsSync);
  const text = file ? readFileSync(file, "utf8") : "";
  // Playwright's server has a module named "clock" too.
  const middle = text.indexOf(
    name === "clock" ? "var ClockController = " : `var ${name}_exports = `,
  );
  if (middle < 0)
    unsupported(`Playwright ${requireFromCore<{ version: string }>("package.json").version}`);
  const line = text.slice(text.lastIndexOf("\n", middle) + 1, text.indexOf("\n", middle));
  return runInThisContext(line.slice(line.search(/["']/)));
}
