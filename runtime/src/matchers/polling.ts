/** Playwright's `expect.poll` and `toPass`: attempts at intervals, against a deadline. */

import { keepFrames } from "./call-site";
import { isError } from "./equality";

export interface Pace {
  /** Zero sets no limit. */
  timeout?: number;
  intervals?: number[];
  /** The first line of the failure message. */
  message?: string;
}

/** The time that a wait is measured in. */
export interface Clock {
  now(): number;
  /** Lets time pass after a failed attempt. Throws to give up, once the test is over. */
  pause(milliseconds: number, failure: Error): Promise<void>;
}

type Attempt = () => Promise<Error | undefined>;

const INTERVALS = [100, 250, 500, 1000];
// Captured now, because a test may fake timers.
const { setTimeout, clearTimeout } = globalThis;

async function failureOf(action: () => unknown): Promise<Error | undefined> {
  try {
    await action();
    return undefined;
  } catch (thrown) {
    return isError(thrown) ? (thrown as Error) : new Error(String(thrown));
  }
}

/** The attempt's outcome, or "late" if it is still running at the deadline. */
async function finish(attempt: Attempt, deadline: number, clock: Clock) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<"late">((resolve) => {
    // The clock may run slower than the timer.
    const check = (): void => {
      const left = deadline - clock.now();
      if (left > 0) timer = setTimeout(check, Math.min(left, 2 ** 31 - 1));
      else resolve("late");
    };
    if (deadline < Infinity) check();
  });
  try {
    return await Promise.race([attempt(), late]);
  } finally {
    clearTimeout(timer);
  }
}

async function repeat(attempt: Attempt, pace: Pace, clock: Clock): Promise<void> {
  const { timeout, intervals, message } = pace;
  const deadline = timeout ? clock.now() + timeout : Infinity;
  const pauses = intervals ?? INTERVALS;
  let last: Error | undefined;
  for (let count = 0; ; count++) {
    const outcome = await finish(attempt, deadline, clock);
    if (!outcome) return;
    if (outcome === "late") break;
    last = outcome;
    const pause = pauses[count] ?? pauses.at(-1) ?? 1000;
    // No attempt is made at the deadline itself.
    if (clock.now() + pause >= deadline) break;
    await clock.pause(pause, last);
  }
  const reason = last?.message ?? "The function did not finish.";
  const limit = `Timeout ${timeout}ms exceeded while waiting on the predicate`;
  throw new Error([message, reason, limit].filter(Boolean).join("\n\n"));
}

/** Retries `assert` on each new value. An error from `read` itself is not retried. */
export function pollValue(
  read: () => unknown,
  assert: (value: unknown) => unknown,
  pace: Pace,
  clock: Clock,
): Promise<void> {
  const attempt: Attempt = async () => {
    let value: unknown;
    try {
      value = await read();
    } catch (thrown) {
      throw keepFrames(thrown);
    }
    return failureOf(() => assert(value));
  };
  return repeat(attempt, pace, clock);
}

/** Repeats a block until it passes or, with `isNot`, until it fails. */
export function pollBlock(
  block: () => unknown,
  pace: Pace,
  clock: Clock,
  isNot = false,
): Promise<void> {
  const attempt: Attempt = async () => {
    const failure = await failureOf(block);
    if (!isNot) return failure;
    return failure ? undefined : new Error("The function should have failed.");
  };
  return repeat(attempt, pace, clock);
}
