/** As in Playwright, an error that nothing handles fails the running test, and stops it. */

import { config } from "./config";
import type { TestRun } from "./current-test";

const EVENTS = ["unhandledRejection", "uncaughtException"];

/** Returns a function that removes the listeners. vitest ignores an error that has another listener. */
export function catchStrayErrors({ info }: TestRun): () => void {
  const emitter: NodeJS.EventEmitter = process;
  let hasCaught = false;
  const listener = (error: unknown): void => {
    // Later errors mostly result from stopping the test.
    if (hasCaught || config.isAppError?.(error)) return;
    hasCaught = true;
    info.recordError(error);
    info.deadline?.stop();
  };
  for (const event of EVENTS) emitter.on(event, listener);
  return () => EVENTS.forEach((event) => emitter.off(event, listener));
}
