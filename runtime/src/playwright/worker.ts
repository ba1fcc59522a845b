/** Runs first in each worker of a run that has tests for the emulator. */

import type * as Injection from "./injection";
import { EMULATOR_FLAGS, WORKER_ENTRY } from "./protocol";

const [, entry = ""] = process.argv;

// A thread inherits our flags, and a process that a test forks would.
if (process.send && WORKER_ENTRY.test(entry)) {
  process.execArgv = process.execArgv.filter((flag) => !EMULATOR_FLAGS.includes(flag));
  try {
    (require("./injection") as typeof Injection).inject(entry);
  } catch (error) {
    // The worker goes on as Playwright's own, so its tests run in the browser.
    console.error(`migrate: the emulator did not load: ${String(error)}`);
  }
}
