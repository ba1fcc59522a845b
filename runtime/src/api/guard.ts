/** Turns the use of anything that the runtime lacks into a failure. */

import { unsupported, missingMember } from "../base/errors";
import { blamingCaller } from "../matchers/call-site";
import { surface } from "./surface";
import { declareKind, traced } from "./tracing";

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

/** The kinds whose methods run the test's own code, whose errors must keep their frames. */
const RUNNER = /^(test|describe|expect|testInfo)$/;

/** `hostMembers` come from the glue, which checks their options itself. */
export function guarded<T extends object>(kind: string, object: T, hostMembers: object = {}): T {
  const member = (target: T, name: string, receiver: unknown): unknown => {
    if (Object.hasOwn(hostMembers, name)) return Reflect.get(hostMembers, name);
    if (!(name in target)) return missingMember(kind, name);
    const value: unknown = Reflect.get(target, name);
    if (typeof value !== "function" || !surface[kind]?.[name]?.options) return value;
    return new Proxy(value, {
      apply(method, _this, args: unknown[]) {
        checkCall(kind, name, args);
        return Reflect.apply(method, receiver, args);
      },
    });
  };
  const proxy = new Proxy(object, {
    // A fixture may wrap a member, such as `page.goto`.
    set: (target, name, value) =>
      Reflect.set(Object.hasOwn(hostMembers, name) ? hostMembers : target, name, value),
    get(target, name, receiver) {
      if (typeof name === "symbol") return Reflect.get(target, name);
      const value = member(target, name, receiver);
      const isCall = typeof value === "function" && name !== "constructor" && !RUNNER.test(kind);
      return isCall ? blamingCaller(traced(kind, name, value as () => unknown)) : value;
    },
  });
  return declareKind(kind, proxy);
}
