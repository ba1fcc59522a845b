/** Reports a test's steps to `migrate --verify`, which compares them with the original's. */

import { currentRun, setRun } from "../base/current-run";
import { inspect } from "../css/computed-style";
import { activeDriver } from "./active-page";
import type { Driver } from "./driver";

export interface Matcher {
  name: string;
  isNot?: boolean;
  polls?: boolean;
}

type Method = (...args: unknown[]) => unknown;

/** The Python package provides the tracer, and uses the same code to trace Playwright. */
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

/** Reads a page without advancing its time. An unsupported API met while reading does not fail the test. */
function inspectPage<T>({ driver }: { driver: Driver }, read: (document: Document) => T): T {
  const [run, active] = [currentRun(), activeDriver()];
  setRun(run && { ...run, info: { ...run.info, recordError() {} } });
  try {
    driver.activate();
    return inspect(() => read(document));
  } finally {
    setRun(run);
    if (active && active !== driver && !active.isClosed()) active.activate();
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
