/** Turns the use of anything that the runtime lacks into a failure. */

import { UnsupportedError, missingMember, setMessage, unsupported } from "../base/errors";
import { blamingCaller } from "../matchers/call-site";
import { memberOf } from "./supported-api";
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
  const member = memberOf(kind, name);
  if (!member?.options) return;
  const { options, optionsAt = 0 } = member;
  // A call that takes `timeout` also takes `signal`, which its `Limit` handles.
  const isLimited = options.includes("timeout") && !/^(test|describe|expect)$/.test(kind);
  checkOptions(`${kind}.${name}`, args[optionsAt], isLimited ? [...options, "signal"] : options);
}

/** The kinds of object whose methods run the test's own code. Their errors must keep their stack frames. */
const RUNNER = /^(test|describe|expect|testInfo)$/;

const NAMED = /^(page|frame|locator|element|jsHandle|keyboard)$/;
const CALL_NAME = /^(?:(?:page|frame|locator|elementHandle|jsHandle|keyboard)\.[\w$]+: )?/;

/** As in Playwright, an error's message starts with the name of the method that the test called. */
function naming(kind: string, name: string, method: () => unknown): () => unknown {
  if (!NAMED.test(kind)) return method;
  const rename = (error: unknown): never => {
    const call = `${kind === "element" ? "elementHandle" : kind}.${name}: `;
    if (error instanceof Error && !(error instanceof UnsupportedError))
      setMessage(
        error,
        error.message.replace(CALL_NAME, () => call),
      );
    throw error;
  };
  return new Proxy(method, {
    apply(target, self, args) {
      const result: unknown = Reflect.apply(target, self, args);
      return result instanceof Promise ? result.catch(rename) : result;
    },
  });
}

/** `hostMembers` come from the glue, which checks their options itself. */
export function guarded<T extends object>(kind: string, object: T, hostMembers: object = {}): T {
  const member = (target: T, name: string, receiver: unknown): unknown => {
    if (Object.hasOwn(hostMembers, name)) return Reflect.get(hostMembers, name);
    if (!(name in target)) return missingMember(kind, name);
    const value: unknown = Reflect.get(target, name);
    if (typeof value !== "function" || !memberOf(kind, name)?.options) return value;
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
      return isCall
        ? blamingCaller(traced(kind, name, naming(kind, name, value as () => unknown)))
        : value;
    },
  });
  return declareKind(kind, proxy);
}
