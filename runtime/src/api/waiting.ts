/** Waiting on a page's time, for no longer than the test runs. */

import { currentRun } from "../base/current-run";
import { now, sleep } from "../base/timing";
import type { Host } from "./host";

export function timeOf(host: Host): number {
  return host.now?.() ?? now();
}

export function pause(host: Host, milliseconds: number): Promise<void> {
  return host.pause?.(milliseconds) ?? sleep(milliseconds);
}

/** Rejects a wait that is still pending when the test ends, as Playwright does by closing the page. */
export function untilTestEnds<T>(wait: Promise<T>): Promise<T> {
  const waits = currentRun()?.waits;
  return new Promise((resolve, reject) => {
    waits?.add(reject);
    wait.finally(() => waits?.delete(reject)).then(resolve, reject);
  });
}
