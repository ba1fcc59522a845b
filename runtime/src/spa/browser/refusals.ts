/** What a browser's APIs refuse, and those of Node and of the DOM libraries let pass. */

import { isElement } from "../../page/tree";
import type { PageWindow } from "./emulator";

/** A function of the global object cannot be called as a method of another, as in `{ fetch }.fetch()`. */
export function globalOnly<Args extends unknown[], Result>(
  window: PageWindow,
  call: (...args: Args) => Result,
  refuse: (error: Error) => Result = (error) => {
    throw error;
  },
): (...args: Args) => Result {
  return function (this: { Object?: unknown } | undefined, ...args) {
    // The page knows its window by another identity than we do.
    const isForeign = this && this.Object !== window.Object;
    return isForeign ? refuse(new window.TypeError("Illegal invocation")) : call(...args);
  };
}

export function requireElement(window: PageWindow, target: Element): Element {
  if (target && isElement(target)) return target;
  throw new window.TypeError("Failed to execute 'observe': parameter 1 is not of type 'Element'.");
}

/** Node would copy a DOM node or an event as an empty object. */
export function clone<Value>(value: Value, options?: StructuredSerializeOptions): Value {
  const reached = new Set<unknown>([value]);
  for (const each of reached) {
    if (typeof each !== "object" || !each || ArrayBuffer.isView(each)) continue;
    const inherits = (name: string): boolean => name in each && !Object.hasOwn(each, name);
    if (inherits("cloneNode") || inherits("stopImmediatePropagation"))
      throw new DOMException(
        `${each.constructor.name} object could not be cloned.`,
        "DataCloneError",
      );
    for (const field of Object.values(Object.getOwnPropertyDescriptors(each))) {
      if (field.enumerable) reached.add(field.value);
    }
  }
  return structuredClone(value, options);
}
