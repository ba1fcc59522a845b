/** Defines members of DOM elements from functions that take the element first. */

import { define } from "../base/patch";
import { library } from "./library";

export function defineMethods<Self extends Element>(
  prototype: Self,
  methods: Record<string, (self: Self, ...args: never[]) => unknown>,
): void {
  for (const [name, method] of Object.entries(methods)) {
    define(prototype, name, function (this: Self, ...args: never[]) {
      return method(library.publicNode(this), ...args);
    });
  }
}

/** Without `write`, the prototype's existing setter is kept. */
export function defineAccessor<Self extends Element, Value>(
  prototype: Self,
  name: string,
  read: (self: Self) => Value,
  write?: (self: Self, value: Value) => unknown,
): void {
  Object.defineProperty(prototype, name, {
    configurable: true,
    get(this: Self) {
      return read(library.publicNode(this));
    },
    ...(write && {
      set(this: Self, value: Value) {
        write(library.publicNode(this), value);
      },
    }),
  });
}
