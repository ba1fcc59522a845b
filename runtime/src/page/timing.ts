/** Waiting on the real clock, whatever the test has faked. */

import type { Host } from "./host";
import { currentRun } from "./running";

const { setTimeout, clearTimeout, setImmediate } = globalThis;

export const now: () => number = performance.now.bind(performance);

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function timeOf(host: Host): number {
  return host.now?.() ?? now();
}

export function pause(host: Host, milliseconds: number): Promise<void> {
  return host.pause?.(milliseconds) ?? sleep(milliseconds);
}

/** Lets microtasks and due callbacks run, as a browser does between two input events. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

/** Runs an action from the event loop, with no microtask on the stack. */
export function inNextTask<T>(action: () => T | Promise<T>): Promise<T> {
  return new Promise((resolve) => setImmediate(() => resolve((async () => action())())));
}

/** Calls back after a timeout, where zero means never. Returns a function that cancels it. */
export function startTimer(timeout: number, callback: () => void): () => void {
  if (!timeout) return () => {};
  const timer = setTimeout(callback, timeout);
  return () => clearTimeout(timer);
}

/** The promise's value, or `fallback` once the timeout has passed. */
export async function within<T>(timeout: number, promise: Promise<T>, fallback: T): Promise<T> {
  let cancel = (): void => {};
  const expired = new Promise<T>((resolve) => {
    cancel = startTimer(timeout, () => resolve(fallback));
  });
  try {
    return await Promise.race([promise, expired]);
  } finally {
    cancel();
  }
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
