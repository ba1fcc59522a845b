/** Runs first in each worker of a run that has tests for the emulator. */

import { readFileSync } from "node:fs";
import Module from "node:module";
import path from "node:path";

import { useCodeCache } from "../base/code-cache";
import type * as Injection from "./injection";
import { EMULATOR_FLAGS, WORKER_ENTRY } from "./protocol";

const [, entry = ""] = process.argv;

/**
 * Loads under a name like those of Node's own modules, whose frames Playwright drops. Otherwise errors and steps
 * would point into our script, and each trace would carry a copy of the script.
 */
function load(): typeof Injection {
  const file = path.join(__dirname, "injection.cjs");
  const own = new Module(file) as Module & { _compile(text: string, name: string): void };
  own._compile(
    `module.exports = (module, require, __filename, __dirname) => {${readFileSync(file, "utf8")}\n}`,
    "node:migrate",
  );
  const loaded = { exports: {} };
  own.exports(loaded, require, file, __dirname);
  return loaded.exports as typeof Injection;
}

// A thread inherits our flags, and so would a process that a test forks.
if (process.send && WORKER_ENTRY.test(entry)) {
  process.execArgv = process.execArgv.filter((flag) => !EMULATOR_FLAGS.includes(flag));
  useCodeCache();
  try {
    load().inject(entry);
  } catch (error) {
    // The worker goes on as Playwright's own, so its tests run in the browser.
    console.error(`migrate: the emulator did not load: ${String(error)}`);
  }
}
