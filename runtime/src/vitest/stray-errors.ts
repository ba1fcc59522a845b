/** As in Playwright, an error that nothing handles fails the running test, and stops it. */

import { config } from "./config";
import type { TestRun } from "./current-test";

const EVENTS = ["unhandledRejection", "uncaughtException"];

/** Returns the undoing. vitest leaves an error alone while someone else listens for it. */
export function catchStrayErrors({ info }: TestRun): () => void {
  const emitter: NodeJS.EventEmitter = process;
  let hasCaught = false;
  const listener = (error: unknown): void => {
    // Later ones mostly follow from stopping the test.
    if (hasCaught || config.isAppError?.(error)) return;
    hasCaught = true;
    info.recordError(error);
    info.deadline?.stop();
  };
  for (const event of EVENTS) emitter.on(event, listener);
  return () => EVENTS.forEach((event) => emitter.off(event, listener));
}
