/** Runs first in each worker of a run that has tests for the emulator. */

import type * as Injection from "./injection";
import { WORKER_ENTRY } from "./protocol";

const [, entry = ""] = process.argv;

// A process that a test starts inherits our flags.
if (process.send && WORKER_ENTRY.test(entry)) {
  try {
    (require("./injection") as typeof Injection).inject(entry);
  } catch (error) {
    // The worker goes on as Playwright's own, so its tests run in the browser.
    console.error(`migrate: the emulator did not load: ${String(error)}`);
  }
}
