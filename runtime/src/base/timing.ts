/** Waiting on the real clock, whatever the test has faked. */

const { setTimeout, clearTimeout, setImmediate } = globalThis;

export const now: () => number = performance.now.bind(performance);

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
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

/** For each page, the timer that neither its scripts nor `page.clock` can replace. */
export const ownTimers = new WeakMap<object, (delay: number, task: () => void) => unknown>();

/** Schedules the browser's own delayed work, on a timer that the page cannot replace. */
export function afterDelay(window: Window, delay: number, task: () => void): void {
  const after = ownTimers.get(window);
  if (after) after(delay, task);
  else window.setTimeout(task, delay);
}
