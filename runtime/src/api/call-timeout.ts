/** One call's timeout, which spans everything that the call waits for, and the call log shown on failure. */

import { performance } from "node:perf_hooks";
import { TimeoutError, asError } from "../base/errors";
import { currentRun } from "../base/current-run";
import { now, within } from "../base/timing";
import type { Host } from "./host";
import { pause, timeOf, untilTestEnds } from "./waiting";

/** The key in a call's options that passes its `Limit` through all of the call's stages. */
export const LIMIT = Symbol("limit");

export interface Timeout {
  timeout?: number;
  signal?: AbortSignal;
  [LIMIT]?: Limit;
}

const INTERVALS = [5, 15, 30, 50, 50, 100, 100, 100, 100, 100, 250];
/** A process that has idled this long is waiting for something, and not just slower than a browser. */
const IDLE_MS = 25;
/** The longest extension of a timeout, for a page that never lets the process go idle. */
const MAX_OVERRUN_MS = 2000;

const idleTime = (): number => performance.eventLoopUtilization().idle;

/** Whether `work` ends in time. Gives up once `time` has passed and the process has also idled for `idle`. */
export async function endsWithin(work: Promise<unknown>, time: number, idle: number) {
  const [end, idleEnd] = [now() + time, idleTime() + idle];
  const ended = work.then(() => true);
  do {
    const rest = Math.max(end - now(), idleEnd - idleTime(), 1);
    if (await within(rest, ended, false)) return true;
  } while (now() < end || (idleTime() < idleEnd && now() < end + MAX_OVERRUN_MS));
  return false;
}

export class Limit {
  readonly call: string;
  readonly timeout: number;
  /** What the call waits for. Converted to a string only on failure, to save time. */
  subject: { toString(): string } | undefined;
  /** Whether locator handlers run before each attempt. */
  runsHandlers = false;
  private readonly notes = new Set<string>();
  private readonly host: Host;
  private readonly deadline: number;
  private readonly signal: AbortSignal | undefined;

  constructor(host: Host, call: string, timeout: number, signal?: AbortSignal) {
    this.host = host;
    this.call = call;
    this.timeout = timeout;
    this.signal = signal;
    this.deadline = timeout ? timeOf(host) + timeout : Infinity;
    if (signal?.aborted) throw this.aborted("The operation was aborted");
  }

  note(text: string): void {
    this.notes.add(text);
  }

  get log(): string[] {
    const notes = [...this.notes].slice(-8).map((note) => `    - ${note}`);
    return this.subject ? [`  - waiting for ${this.subject.toString()}`, ...notes] : notes;
  }

  expired(): TimeoutError {
    return new TimeoutError(this.withLog(`${this.call}: Timeout ${this.timeout}ms exceeded.`));
  }

  /** Whether `work` ended before the timeout. With a harness, whose app shares the test's time, awaits it fully. */
  async covers(work: Promise<unknown>): Promise<boolean> {
    const remaining = this.deadline - timeOf(this.host);
    const isRaced = this.host.navigation && remaining < Infinity;
    return this.unlessAborted(
      isRaced ? endsWithin(work, Math.max(0, remaining), IDLE_MS) : work.then(() => true),
    );
  }

  async race<T>(work: Promise<T>): Promise<T> {
    if (await this.covers(work)) return work;
    throw this.expired();
  }

  /** Retries `attempt` until it returns true. */
  repeat(attempt: () => Promise<boolean>): Promise<void> {
    const run = currentRun();
    const first = async (): Promise<boolean> => {
      if (run) run.firstAttempts++;
      return attempt().finally(() => run && run.firstAttempts--);
    };
    const loop = async (): Promise<void> => {
      for (let count = 0; !(await (count ? attempt() : first())); count++) {
        const remaining = this.deadline - timeOf(this.host);
        if (remaining <= 0) throw this.expired();
        const interval = INTERVALS[count] ?? INTERVALS.at(-1);
        await this.unlessAborted(pause(this.host, Math.min(interval, remaining)));
        if (run?.ended) throw new Error("Test ended.");
      }
    };
    return untilTestEnds(loop());
  }

  private withLog(message: string): string {
    const { log } = this;
    return log.length ? [message, "Call log:", ...log].join("\n") : message;
  }

  private aborted(message: string): Error {
    const error = new Error(this.withLog(message), { cause: this.signal?.reason });
    return Object.assign(error, { name: "AbortError" });
  }

  private unlessAborted<T>(work: Promise<T>): Promise<T> {
    const { signal } = this;
    if (!signal) return work;
    return new Promise((resolve, reject) => {
      const abort = (): void => {
        const { message } = asError(signal.reason);
        this.note(`operation was aborted: ${message}`);
        reject(this.aborted(message));
      };
      if (signal.aborted) abort();
      signal.addEventListener("abort", abort);
      work.finally(() => signal.removeEventListener("abort", abort)).then(resolve, reject);
    });
  }
}
