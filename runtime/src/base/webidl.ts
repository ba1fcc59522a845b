/** The checks that a browser makes of a call to one of its APIs. */

import type { DomWindow } from "./patch";
import { isElement } from "./tree";

/** A function of the global object cannot be called as a method of another, as in `{ fetch }.fetch()`. */
export function globalOnly<Args extends unknown[], Result>(
  window: DomWindow,
  call: (...args: Args) => Result,
  refuse: (error: Error) => Result = (error) => {
    throw error;
  },
): (...args: Args) => Result {
  return function (this: { Object?: unknown } | undefined, ...args) {
    // Compare realms, since the page's `window` is a different object from ours.
    const isForeign = this && this.Object !== window.Object;
    return isForeign ? refuse(new window.TypeError("Illegal invocation")) : call(...args);
  };
}

export function requireFinite(window: DomWindow, ...values: unknown[]): void {
  if (!values.every((value) => Number.isFinite(Number(value))))
    throw new window.TypeError("The provided double value is non-finite.");
}

export function requireElement(window: DomWindow, target: Element): Element {
  if (target && isElement(target)) return target;
  throw new window.TypeError("Failed to execute 'observe': parameter 1 is not of type 'Element'.");
}
