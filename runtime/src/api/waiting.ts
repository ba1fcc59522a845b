/** Waiting on a page's time, for no longer than the test runs. */

import { currentRun } from "../base/running";
import { now, sleep } from "../base/timing";
import type { Host } from "./host";

export function timeOf(host: Host): number {
  return host.now?.() ?? now();
}

export function pause(host: Host, milliseconds: number): Promise<void> {
  return host.pause?.(milliseconds) ?? sleep(milliseconds);
}

const INTERVALS = [5, 15, 30, 50, 50, 100, 100, 100, 100, 100, 250];

/** As when Playwright closes the page, the end of the test fails a wait that it left behind. */
export function untilTestEnds<T>(wait: Promise<T>): Promise<T> {
  const waits = currentRun()?.waits;
  return new Promise((resolve, reject) => {
    waits?.add(reject);
    wait.finally(() => waits?.delete(reject)).then(resolve, reject);
  });
}

/** Repeats an attempt until it gives true (true) or the timeout passes (false). */
export function retry(
  host: Host,
  timeout: number,
  attempt: () => boolean | Promise<boolean>,
  intervals: readonly number[] = INTERVALS,
): Promise<boolean> {
  const run = currentRun();
  const deadline = timeout ? timeOf(host) + timeout : Infinity;
  const firstAttempt = async (): Promise<boolean> => {
    if (run) run.firstAttempts++;
    try {
      return await attempt();
    } finally {
      if (run) run.firstAttempts--;
    }
  };
  const repeat = async (): Promise<boolean> => {
    for (let count = 0; ; count++) {
      if (await (count ? attempt() : firstAttempt())) return true;
      const remaining = deadline - timeOf(host);
      if (remaining <= 0) return false;
      const interval = intervals[Math.min(count, intervals.length - 1)] ?? 100;
      await pause(host, Math.min(interval, remaining));
      if (run?.ended) throw new Error("Test ended.");
    }
  };
  return untilTestEnds(repeat());
}
