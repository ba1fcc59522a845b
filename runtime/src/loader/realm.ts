/** The border between a page and the process that runs the tests. */

import { optimiseOnlyHotCode } from "../base/jit";
import type { DomWindow } from "../base/patch";
import { pointGlobalsAt } from "./globals";
import { freeClosedPages } from "./garbage-collection";
import type { Scope } from "./scope";

export const APP_FRAME = /^ +at .*\b(https?|blob|webpack[\w-]*):.*$/m;

let active: DomWindow | undefined;
const open = new Set<Scope>();
let isPrepared = false;

/** The scope whose realm created a value, or else the scope that the test is using. */
export function scopeOf(value: unknown): Scope | undefined {
  const isMaker = ({ window }: Scope): boolean =>
    window.Object.prototype.isPrototypeOf(value as object);
  return [...open].find(isMaker) ?? [...open].find(({ window }) => window === active);
}

/** Sends the app's uncaught errors to `pageerror`. The test's own errors still reach Playwright. */
function divertErrors(): void {
  const emit = process.emit.bind(process) as (event: string, ...args: unknown[]) => boolean;
  const diverted = (event: string, ...args: unknown[]): boolean => {
    if (event !== "unhandledRejection" && event !== "uncaughtException")
      return emit(event, ...args);
    const [error, promise] = args;
    const isPagePromise = typeof promise === "object" && !(promise instanceof Promise);
    if (!isPagePromise && !APP_FRAME.test((error as Error | undefined)?.stack ?? ""))
      return emit(event, ...args);
    scopeOf(isPagePromise ? promise : error)?.report(
      error,
      event === "unhandledRejection",
      promise as object,
    );
    return true;
  };
  process.emit = diverted as typeof process.emit;
}

export function addRealm(scope: Scope): void {
  if (!isPrepared) {
    isPrepared = true;
    optimiseOnlyHotCode();
    divertErrors();
  }
  freeClosedPages();
  open.add(scope);
  scope.closed.addEventListener("abort", () => {
    open.delete(scope);
    if (active === scope.window) pointGlobalsAt((active = undefined));
  });
}

/**
 * Points the runtime's DOM globals at a window. Returns a function that restores them, so that a page that loads in the
 * background does not displace the page that the test is using.
 */
export function activate(window: DomWindow): () => void {
  const before = active;
  pointGlobalsAt((active = window));
  return () => pointGlobalsAt((active = before ?? window));
}
