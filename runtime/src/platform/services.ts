/** Objects such as `navigator.storage`, which are made at their first use. */

import type { Method } from "../base/patch";
import type { Environment } from "./environment";
import { instance } from "./unsupported-apis";
import { defineLazy } from "./properties";

/** An instance of an interface. Its `async` methods return page promises, so rejections are reported to the page. */
export function service<Members extends object>(
  environment: Environment,
  name: string,
  members: Members,
): Members & EventTarget {
  for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(members))) {
    if (value?.[Symbol.toStringTag] !== "AsyncFunction") continue;
    Reflect.set(members, key, (...args: unknown[]) =>
      environment.Promise.resolve((value as Method)(...args)),
    );
  }
  return instance(environment.window, name, members);
}

export function defineAllLazy(owner: object, makers: Record<string, () => unknown>): void {
  for (const [name, make] of Object.entries(makers)) defineLazy(owner, name, make);
}
