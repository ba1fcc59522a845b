/** The time that a test would have taken in a browser: real time, plus the idle time that was skipped. */

import { recordFailure, type TestInfo, TimeoutError } from "../page/index";
import { currentRun } from "../page/running";

let skipped = 0;
let running: { info: TestInfo; start: number } | undefined;

export function testTime(): number {
  return performance.now() + skipped;
}

export function timeTest(info: TestInfo | undefined): void {
  running = info && { info, start: testTime() };
}

/** Skipped time counts against the test's timeout, or a test could wait for longer than its original. */
export function countSkipped(milliseconds: number): void {
  skipped += milliseconds;
  if (!running?.info.timeout || testTime() - running.start <= running.info.timeout) return;
  const waiting = currentRun()?.waitingFor ?? "";
  const error = new TimeoutError(
    `Test timeout of ${running.info.timeout}ms exceeded, counting the idle time that was skipped.${waiting && `\nWaiting for ${waiting}`}`,
  );
  running = undefined;
  recordFailure(error);
  throw error;
}
