/** The files of the project's own `playwright-core`. */

import { createRequire } from "node:module";
import path from "node:path";

let findPlaywright: () => string;

/** `find` gives a file of the `playwright` package. The host of the tests calls this before any of them. */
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
