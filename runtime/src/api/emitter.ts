/** A page's events. A listener that throws fails the test, as it does in Playwright. */

import { TimeoutError, unsupported } from "../base/errors";
import { currentRun, recordFailure } from "../base/current-run";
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
  private readonly running = new Map<Promise<unknown>, string>();

  constructor(known: readonly string[]) {
    this.known = known;
  }

  add(event: string, listener: Listener, once = false, isFirst = false): void {
    if (!this.known.includes(event)) unsupported(`The page event "${event}"`);
    this.subscriptions[isFirst ? "unshift" : "push"]({ event, listener, once });
  }

  remove(event: string, listener: Listener): void {
    const last = this.subscriptions
      .filter((s) => s.event === event && s.listener === listener)
      .at(-1);
    this.subscriptions = this.subscriptions.filter((subscription) => subscription !== last);
  }

  listeners(event: string): Listener[] {
    return this.subscriptions.filter((s) => s.event === event).map((s) => s.listener);
  }

  /** The methods of Playwright's event emitters. `self` gives the object that they return for chaining. */
  members<Self>(self: () => Self) {
    const adding = (once: boolean, isFirst: boolean) => (event: string, listener: Listener) => {
      this.add(event, listener, once, isFirst);
      return self();
    };
    const off = (event: string, listener: Listener): Self => (this.remove(event, listener), self());
    return {
      on: adding(false, false),
      addListener: adding(false, false),
      once: adding(true, false),
      prependListener: adding(false, true),
      prependOnceListener: adding(true, true),
      off,
      removeListener: off,
      listeners: (event: string) => this.listeners(event),
      listenerCount: (event: string) => this.listeners(event).length,
      setMaxListeners: (_count: number) => self(),
      removeAllListeners: (event?: string, options?: { behavior?: string }) => {
        this.subscriptions = this.subscriptions.filter((s) => event && s.event !== event);
        return options ? this.release(event, options.behavior) : self();
      },
    };
  }

  /** Waits for the listeners that are still running, or drops their errors. */
  private async release(event: string | undefined, behavior = "default"): Promise<void> {
    if (behavior === "default") return;
    const calls = [...this.running].filter(([, name]) => !event || name === event);
    for (const [call] of calls) this.running.delete(call);
    if (behavior === "wait") await Promise.all(calls.map(([call]) => call));
  }

  /** Returns whether the event had listeners. */
  emit(event: string, value: unknown): boolean {
    const due = this.subscriptions.filter((subscription) => subscription.event === event);
    for (const { listener, once } of due) {
      if (once) this.remove(event, listener);
      const call = (async () => listener(value))();
      this.running.set(call, event);
      call.then(
        () => this.running.delete(call),
        (error: unknown) => this.running.delete(call) && recordFailure(error),
      );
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
        if (run) run.waitingFor = undefined;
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
