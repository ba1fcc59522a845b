/** Reports a test's steps to `migrate --verify`, which compares them with the original's. */

import { currentRun, setRun } from "../base/running";
import { inspect } from "../css/computed-style";
import { activeDriver } from "./active-page";

export interface Matcher {
  name: string;
  isNot?: boolean;
  polls?: boolean;
}

type Method = (...args: unknown[]) => unknown;

/** The tool brings it, and traces Playwright with the same code. */
interface Tracer {
  call(self: unknown, name: string, args: unknown[], invoke: (args: unknown[]) => unknown): unknown;
  assertion<T>(
    matcher: Matcher,
    subject: unknown,
    args: unknown[],
    invoke: (subject: unknown) => T,
  ): T;
  reached(element: Element): void;
  event(name: string, value: unknown): void;
}

const shared: { tracer: Tracer } | undefined = Reflect.get(
  globalThis,
  Symbol.for("migrate.tracer"),
);
const kinds = new WeakMap<object, string>();

/** Undefined in an ordinary run. */
export const tracer = shared?.tracer;

/** Reads a page as it is, if it was the last one used. Nothing that this does counts as the test's. */
function inspectPage<T>(page: object, read: (document: Document) => T): T | undefined {
  if (activeDriver()?.page !== page) return undefined;
  const run = currentRun();
  setRun(undefined);
  try {
    return inspect(() => read(document));
  } finally {
    setRun(run);
  }
}

if (shared) {
  Object.assign(shared, {
    kindOf: (value: object) => kinds.get(value),
    nameOf: (locator: object) => String(locator),
    inspect: inspectPage,
  });
}

export function declareKind<T extends object>(kind: string, object: T): T {
  if (kind === "page" || kind === "locator") kinds.set(object, kind);
  return object;
}

export function traced(kind: string, name: string, method: Method): Method {
  if (!tracer || !/^(page|locator|element|keyboard|mouse|context|browserContext)$/.test(kind))
    return method;
  return function (this: unknown, ...args) {
    return tracer.call(this, name, args, (given) => method.apply(this, given));
  };
}
