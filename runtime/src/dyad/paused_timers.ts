/**
 * Playwright reads a page while the app works; here the test is blocked until IPC calls are answered. A window's timers
 * pause during a long block, so that nothing appears and disappears unseen.
 */

/** Timers still run for this much of each block. Shorter timers only schedule work, and are never paused. */
const BRIEF_MS = 200;

export type Hold = (wait: () => Promise<void>) => Promise<void>;

export function pausableTimers(window: Pick<Window, "setTimeout" | "clearTimeout">): Hold {
  const start = window.setTimeout.bind(window);
  const stop = window.clearTimeout.bind(window);
  const postponed = new Map<number | undefined, number>();
  let holds = 0;
  let stopsAt = Infinity;
  let lost = 0;
  const pageTime = () => Math.min(performance.now(), stopsAt) - lost;

  window.setTimeout = (run, delay = 0, ...args) => {
    if (typeof run !== "function" || !(delay >= BRIEF_MS)) return start(run, delay, ...args);
    const due = pageTime() + delay;
    const id = start(function check() {
      const left = due - pageTime();
      if (left > 1) return void postponed.set(id, start(check, left));
      postponed.delete(id);
      return run(...args);
    }, delay);
    return id;
  };
  window.clearTimeout = (id) => {
    stop(postponed.get(id) ?? id);
    postponed.delete(id);
  };

  return async (wait) => {
    if (holds++ === 0) stopsAt = performance.now() + BRIEF_MS;
    try {
      await wait();
    } finally {
      if (--holds === 0) {
        lost += Math.max(0, performance.now() - stopsAt);
        stopsAt = Infinity;
      }
    }
  };
}
