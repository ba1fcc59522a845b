/** The event loop of a page or a worker, with its timers and dates, on its context's clock. */

import { setImmediate as nextTurn } from "node:timers/promises";

import { defineAll, type DomWindow } from "../base/patch";
import { ownTimers } from "../base/timing";
import { globalOnly } from "../base/webidl";
import type { EventLoop } from "../platform/environment";
import type { Clock, Timer } from "./clock";

/** Each page's `eval`, called from a script of that page, so that `import()` in the text uses its loader. */
export const evaluators = new WeakMap<object, (code: string) => unknown>();

export const FRAME = 16;
// An app that never stops rendering must not stop the test.
const MAX_TURNS = 50;
/** Timers that are nested deeper than this wait at least `CLAMP`. */
const MAX_NESTING = 6;
const CLAMP = 4;

export interface Tasks extends EventLoop {
  /** Resolves when the page has no work that it could do right now. */
  drain(): Promise<void>;
  stop(): void;
}

type Callback = (...args: unknown[]) => void;

interface Family {
  /** `begin` sets a timer and returns its cancel function. On firing, the timer passes `again` the next, if any. */
  add(begin: (again: (cancel?: () => void) => void) => () => void): number;
  cancel(id: unknown): void;
}

function installDate(window: DomWindow, clock: Clock): void {
  const PageDate: DateConstructor = new Proxy(window.Date, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length ? args : [clock.now()], newTarget),
    apply: () => new PageDate().toString(),
  });
  defineAll(window.Date, { now: () => clock.now() });
  defineAll(window.Date.prototype, { constructor: PageDate });
  defineAll(window, { Date: PageDate });
}

export function installTimers(
  window: DomWindow,
  clock: Clock,
  report: (error: unknown) => void,
  age: number,
): Tasks {
  const start = clock.elapsed() - age;
  const pending = new Set<Timer>();
  let [queued, nesting, isStopped] = [0, 0, false];
  let frame = { at: 0, time: 0 };

  const now = (): number => clock.elapsed() - start;
  const call = (task: () => void): void => {
    try {
      if (!isStopped) task();
    } catch (error) {
      report(error);
    }
  };
  const at = (time: number, task: () => void): (() => void) => {
    const timer: Timer = { at: time, fire: () => (pending.delete(timer), call(task)) };
    pending.add(timer);
    if (!isStopped) clock.add(timer);
    return () => (pending.delete(timer), clock.remove(timer));
  };
  const after = (delay: number, task: () => void): (() => void) =>
    at(clock.elapsed() + delay, task);

  /** A pair of functions such as `setTimeout` and `clearTimeout`, with ids of their own. */
  const family = (): Family => {
    const cancels = new Map<number, () => void>();
    let lastId = 0;
    return {
      add(begin) {
        const id = ++lastId;
        cancels.set(
          id,
          begin((next) => void (next ? cancels.set(id, next) : cancels.delete(id))),
        );
        return id;
      },
      cancel(id) {
        cancels.get(Number(id))?.();
        cancels.delete(Number(id));
      },
    };
  };
  const [timeouts, frames, idles] = [family(), family(), family()];

  const timer =
    (repeats: boolean) =>
    (handler: unknown, delay?: unknown, ...args: unknown[]) =>
      timeouts.add((again) => {
        const schedule = (level: number, from: number): (() => void) => {
          // A delay is a 32-bit integer, so one of 25 days or more wraps round.
          const wait = Math.max(Number(delay) | 0, level > MAX_NESTING ? CLAMP : Number(repeats));
          const due = Math.max(from + wait, clock.elapsed());
          return at(due, () => {
            again(repeats ? schedule(level + 1, due) : undefined);
            nesting = level;
            call(() =>
              typeof handler === "function"
                ? handler.apply(window, args)
                : (evaluators.get(window) ?? window.eval)(String(handler)),
            );
            nesting = 0;
          });
        };
        return schedule(nesting + 1, clock.elapsed());
      });
  const requireFunction = (callback: unknown): void => {
    if (typeof callback !== "function")
      throw new window.TypeError("The callback provided as parameter 1 is not a function.");
  };
  const scheduling = {
    setTimeout: timer(false),
    setInterval: timer(true),
    requestAnimationFrame(callback: Callback) {
      requireFunction(callback);
      const due = (Math.floor((clock.elapsed() + 1e-6) / FRAME) + 1) * FRAME;
      return frames.add((done) =>
        at(due, () => {
          done();
          // All callbacks of one animation frame receive the same timestamp.
          if (frame.at !== due) frame = { at: due, time: now() };
          callback(frame.time);
        }),
      );
    },
    requestIdleCallback(callback: Callback) {
      requireFunction(callback);
      return idles.add((done) =>
        after(1, () => {
          const end = now() + 50;
          done();
          callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - now()) });
        }),
      );
    },
    queueMicrotask(callback: Callback) {
      requireFunction(callback);
      queueMicrotask(() => call(callback));
    },
    clearTimeout: timeouts.cancel,
    clearInterval: timeouts.cancel,
    cancelAnimationFrame: frames.cancel,
    cancelIdleCallback: idles.cancel,
  };
  installDate(window, clock);
  for (const [name, method] of Object.entries(scheduling))
    defineAll(window, { [name]: globalOnly<never[], unknown>(window, method) });
  ownTimers.set(window, after);

  return {
    now,
    after,
    queue(task) {
      queued++;
      setImmediate(() => (queued--, call(task)));
    },
    async drain() {
      let turns = 0;
      do await nextTurn();
      while (queued && ++turns < MAX_TURNS);
    },
    stop() {
      isStopped = true;
      for (const each of pending) clock.remove(each);
    },
  };
}
