/** Turns the use of anything that the runtime lacks into a failure. */

import { unsupported } from "./errors";
import { surface } from "./surface";

/** Names that `await`, printers and equality checks read from any object. */
const PROBE = /^(then|toJSON|asymmetricMatch|nodeType|tagName|hasAttribute|_.*|@@.*|\$\$typeof)$/;

export function checkOptions(what: string, options: unknown, allowed: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) return;
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && !allowed.includes(name)) {
      unsupported(`The option "${name}" of ${what}`);
    }
  }
}

export function checkCall(kind: string, name: string, args: readonly unknown[]): void {
  const member = surface[kind]?.[name];
  if (member?.options) checkOptions(`${kind}.${name}`, args[member.optionsAt ?? 0], member.options);
}

/** `hostMembers` come from the glue, which checks their options itself. */
export function guarded<T extends object>(kind: string, object: T, hostMembers: object = {}): T {
  return new Proxy(object, {
    get(target, name, receiver) {
      if (Object.hasOwn(hostMembers, name)) return Reflect.get(hostMembers, name);
      if (typeof name === "symbol") return Reflect.get(target, name);
      if (!(name in target)) return PROBE.test(name) ? undefined : unsupported(`${kind}.${name}`);
      const value: unknown = Reflect.get(target, name);
      if (typeof value !== "function" || !surface[kind]?.[name]?.options) return value;
      return new Proxy(value, {
        apply(method, _this, args: unknown[]) {
          checkCall(kind, name, args);
          return Reflect.apply(method, receiver, args);
        },
      });
    },
  });
}
