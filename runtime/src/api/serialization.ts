/** Copies values between a test and a page, with the project's Playwright's own code on each side. */

import { runInThisContext } from "node:vm";
import { nextTask } from "../base/timing";
import type { Driver } from "./driver";
import { pageScript } from "./playwright-core";

/** The key of a handle's method that returns its page value, or throws. */
export const UNWRAP = Symbol("unwrap");

type Call = (...args: unknown[]) => unknown;

interface Side {
  serializeAsCallArgument(value: unknown, replace: (value: unknown) => object): unknown;
  parseEvaluationResultValue(text: unknown, handles?: unknown[]): unknown;
  /** Wraps `call` in a function of this side's realm, which returns that realm's promises. */
  adopt(call: Call): Call;
}

let source: string | undefined;
let testSide: Side | undefined;
const pageSides = new WeakMap<object, Side>();

export function runInPage({ host }: Driver, text: string): unknown {
  return host.evaluate ? host.evaluate(text) : runInThisContext(text);
}

function sideSource(): string {
  // Some Playwright versions have the two functions only on the class.
  return (source ??= `((module) => { ${pageScript("utilityScript")}
    const side = typeof serializeAsCallArgument === "function"
      ? { serializeAsCallArgument, parseEvaluationResultValue } : new UtilityScript(false);
    side.adopt = (call) => async (...args) => call(...args);
    return side;
  })({})`);
}

function sides(driver: Driver): [test: Side, page: Side] {
  testSide ??= runInThisContext(sideSource()) as Side;
  const key = globalThis.document ?? driver;
  if (!pageSides.has(key)) pageSides.set(key, runInPage(driver, sideSource()) as Side);
  return [testSide, pageSides.get(key)!];
}

const isPlain = (value: unknown): boolean =>
  value === null || /^(string|number|boolean|undefined)$/.test(typeof value);

/** With `exposesFunctions`, the page may call the functions in `given`. */
export function toPage(driver: Driver, given: unknown, exposesFunctions = false): unknown {
  if (isPlain(given)) return given;
  const [test, page] = sides(driver);
  const handles: unknown[] = [];
  const text = test.serializeAsCallArgument(given, (value) => {
    const unwrap = Object(value)[UNWRAP];
    if (unwrap) return { h: handles.push(unwrap.call(value, driver)) - 1 };
    if (typeof value !== "function") return { fallThrough: value };
    if (!exposesFunctions)
      throw new Error(`Attempting to serialize unexpected value: ${String(value)}`);
    return { h: handles.push(page.adopt(exposed(driver, value as Call))) - 1 };
  });
  return page.parseEvaluationResultValue(text, handles);
}

export function fromPage(driver: Driver, value: unknown): unknown {
  if (isPlain(value)) return value;
  const [test, page] = sides(driver);
  const text = page.serializeAsCallArgument(value, (fallThrough) => ({ fallThrough }));
  return test.parseEvaluationResultValue(text);
}

function exposed(driver: Driver, callback: Call): Call {
  return async (...args) => {
    driver.activate();
    const copies = args.map((arg) => fromPage(driver, arg));
    const [outcome] = await Promise.allSettled([nextTask().then(() => callback(...copies))]);
    driver.activate();
    if (outcome.status === "rejected") throw toPage(driver, outcome.reason);
    return toPage(driver, outcome.value);
  };
}
