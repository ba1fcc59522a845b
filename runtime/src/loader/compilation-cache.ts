/**
 * V8's compilation cache, which also serves `eval`. An `import()` in evaluated code goes to the page that first
 * evaluated that text, so the cache is on only while a single page or worker is open.
 */

import { setFlagsFromString } from "node:v8";
import type { Module } from "node:vm";

/** The page or worker that runs a script. */
export interface Runner {
  /** Handles the script's `import()`. */
  importFrom(specifier: string, attributes: object, url?: string): Promise<Module>;
  resolve(specifier: string, base: string): string;
}

/** Cleared when the runner closes, so that cached code does not keep a page in memory. */
export interface RunnerRef {
  current?: Runner;
  /** Whether the runner's functions may still be called, such as by its parent or opener. */
  isReachable: boolean;
}

const open = new Set<Runner>();
let latestUser: Runner | undefined;
let isOn = true;

function turn(on: boolean): void {
  if (on !== isOn) setFlagsFromString(on ? "--compilation-cache" : "--no-compilation-cache");
  isOn = on;
}

function update(): void {
  if (open.size === 1) [latestUser] = open;
  else if (latestUser && !open.has(latestUser)) latestUser = undefined;
  turn(open.size <= 1);
}

export function addRunner(
  runner: Runner,
  closed: AbortSignal,
  creatorClosed?: AbortSignal,
): RunnerRef {
  const ref: RunnerRef = { current: runner, isReachable: true };
  open.add(runner);
  update();
  closed.addEventListener("abort", () => {
    ref.current = undefined;
    if (creatorClosed?.aborted === false)
      creatorClosed.addEventListener("abort", () => (ref.isReachable = false));
    else ref.isReachable = false;
    open.delete(runner);
    update();
  });
  return ref;
}

/** The only open runner that may have taken code from the cache. */
export function evalCacheUser(): Runner | undefined {
  return latestUser;
}

/** Turns the cache on during `compile`, which must not run any page code. */
export function withCompilationCache<T>(compile: () => T): T {
  turn(true);
  try {
    return compile();
  } finally {
    turn(open.size <= 1);
  }
}
