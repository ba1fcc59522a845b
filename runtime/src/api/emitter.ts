/** A page's events. A listener that throws fails the test, as it does in Playwright. */

import { TimeoutError, unsupported } from "../base/errors";
import { currentRun, recordFailure } from "../base/running";
import { startTimer } from "../base/timing";
import { untilTestEnds } from "./waiting";

// oxlint-disable-next-line typescript/no-explicit-any
export type Listener = (value: any) => unknown;

interface Subscription {
  event: string;
  listener: Listener;
  once: boolean;
}

export class Emitter {
  private readonly known: readonly string[];
  private subscriptions: Subscription[] = [];

  constructor(known: readonly string[]) {
    this.known = known;
  }

  add(event: string, listener: Listener, once = false): void {
    if (!this.known.includes(event)) unsupported(`The page event "${event}"`);
    this.subscriptions.push({ event, listener, once });
  }

  remove(event: string, listener: Listener): void {
    this.subscriptions = this.subscriptions.filter(
      (s) => s.event !== event || s.listener !== listener,
    );
  }

  /** Returns whether anyone was listening. */
  emit(event: string, value: unknown): boolean {
    const due = this.subscriptions.filter((subscription) => subscription.event === event);
    for (const { listener, once } of due) {
      if (once) this.remove(event, listener);
      (async () => listener(value))().catch(recordFailure);
    }
    return due.length > 0;
  }

  next(event: string, predicate: Listener | undefined, timeout: number): Promise<unknown> {
    const run = currentRun();
    if (run) run.waitingFor = `the event "${event}"`;
    const wait = new Promise((resolve, reject) => {
      const listener = async (value: unknown): Promise<void> => {
        if (predicate && !(await predicate(value))) return;
        cancel();
        this.remove(event, listener);
        resolve(value);
      };
      this.add(event, listener);
      const cancel = startTimer(timeout, () => {
        this.remove(event, listener);
        reject(
          new TimeoutError(`Timeout ${timeout}ms exceeded while waiting for event "${event}"`),
        );
      });
    });
    return untilTestEnds(wait);
  }
}
