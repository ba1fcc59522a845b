/** A window's timers and dates, on its context's clock. */

import { setImmediate as nextTurn } from "node:timers/promises";

import { defineAll, type DomWindow } from "../base/patch";
import { globalOnly } from "../base/webidl";
import type { Clock, Timer } from "./clock";

export const FRAME = 16;
// An app that never stops rendering must not stop the test.
const MAX_TURNS = 50;

export interface Tasks {
  /** Resolves when the page has no work that it could do right now. */
  drain(): Promise<void>;
  stop(): void;
}

type Callback = (...args: unknown[]) => void;

function installDate(window: DomWindow, clock: Clock): void {
  const PageDate: DateConstructor = new Proxy(window.Date, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length ? args : [clock.now()], newTarget),
    apply: () => new PageDate().toString(),
  });
  defineAll(window.Date, { now: () => clock.now() });
  defineAll(window.Date.prototype, { constructor: PageDate });
  const start = clock.elapsed();
  const nothing = (): void => {};
  const performance = {
    timeOrigin: clock.now(),
    now: () => clock.elapsed() - start,
    ...Object.fromEntries(
      ["mark", "measure", "clearMarks", "clearMeasures"].map((name) => [name, nothing]),
    ),
    ...Object.fromEntries(
      ["getEntries", "getEntriesByName", "getEntriesByType"].map((name) => [name, () => []]),
    ),
  };
  defineAll(window, { Date: PageDate, performance });
}

export function installTimers(
  window: DomWindow,
  clock: Clock,
  report: (error: unknown) => void,
): Tasks {
  const timers = new Map<number, Timer>();
  const immediates = new Set<NodeJS.Immediate>();
  const ports: MessagePort[] = [];
  let lastId = 0;
  let isStopped = false;

  const call = (callback: Callback, args: unknown[]): void => {
    try {
      if (!isStopped) callback(...args);
    } catch (error) {
      report(error);
    }
  };
  const schedule = (
    callback: Callback,
    delay: unknown,
    args: () => unknown[],
    repeats = false,
  ): number => {
    const id = ++lastId;
    // A delay is a 32-bit integer, so one of 25 days or more wraps round.
    const wait = Math.max(1, Number(delay) | 0);
    const fire = (): void => {
      if (!repeats) timers.delete(id);
      call(typeof callback === "function" ? callback : () => window.eval(String(callback)), args());
    };
    const timer = { at: clock.elapsed() + wait, every: repeats ? wait : undefined, fire };
    timers.set(id, timer);
    if (!isStopped) clock.add(timer);
    return id;
  };
  const cancel = (id: number): void => {
    const timer = timers.get(id);
    if (timer) clock.remove(timer);
    timers.delete(id);
  };

  installDate(window, clock);
  const scheduling = {
    setTimeout: (callback: Callback, delay?: number, ...args: unknown[]) =>
      schedule(callback, delay, () => args),
    setInterval: (callback: Callback, delay?: number, ...args: unknown[]) =>
      schedule(callback, delay, () => args, true),
    requestAnimationFrame: (callback: Callback) =>
      schedule(callback, FRAME - (clock.elapsed() % FRAME), () => [window.performance.now()]),
    requestIdleCallback: (callback: Callback) =>
      schedule(callback, 1, () => [{ didTimeout: false, timeRemaining: () => 50 }]),
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    cancelIdleCallback: cancel,
  };
  for (const [name, method] of Object.entries(scheduling))
    defineAll(window, { [name]: globalOnly<never[], unknown>(window, method) });
  defineAll(window, {
    queueMicrotask: (callback: Callback) => queueMicrotask(() => call(callback, [])),
    // React's scheduler prefers this to a message channel, and here its pending work can be seen.
    setImmediate(callback: Callback, ...args: unknown[]) {
      const immediate = setImmediate(() => immediates.delete(immediate) && call(callback, args));
      immediates.add(immediate);
      return immediate;
    },
    clearImmediate: (immediate: NodeJS.Immediate) => immediates.delete(immediate),
    MessagePort,
    MessageChannel: class extends MessageChannel {
      constructor() {
        super();
        ports.push(this.port1);
      }
    },
  });

  return {
    async drain() {
      let turns = 0;
      do await nextTurn();
      while (immediates.size && ++turns < MAX_TURNS);
    },
    stop() {
      isStopped = true;
      for (const id of timers.keys()) cancel(id);
      for (const port of ports) port.close();
    },
  };
}
