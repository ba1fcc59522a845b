/**
 * Playwright's matchers on plain values. A matcher is exported where vitest's version converts types, accepts more
 * kinds of value or compares errors differently.
 */

import { inspect } from "node:util";
import { equals, isError, isObject, type Value } from "./equality";

export interface Claim {
  name: string;
  args: unknown[];
  isNot?: boolean;
  /** Set when the value is what a promise settled with. */
  promise?: "resolves" | "rejects";
  message?: string;
}

/** A verdict, with what to show in place of the whole value where a part of it was judged. */
type Verdict = boolean | { holds: boolean; found: unknown };
export type Matcher = (received: Value, ...args: Value[]) => Verdict;

const COMPARES = /^to(Be|Equal|StrictEqual|MatchObject)$/;
const NOTHING_THROWN = { [inspect.custom]: () => "no error was thrown" };

const isNumeric = (value: unknown): boolean => /^(number|bigint)$/.test(typeof value);

export function printed(value: unknown): string {
  return typeof value === "string" ? JSON.stringify(value) : inspect(value, { depth: 6 });
}

/** A matcher that is given the wrong kind of value fails with `not` as well as without. */
function demand(holds: boolean, rule: string, value: unknown): void {
  if (!holds) throw new TypeError(`Matcher error: ${rule}, but is ${printed(value)}`);
}

function present(received: Value): Value {
  demand(received != null, "received value must not be null nor undefined", received);
  return received;
}

function unary(holds: (received: unknown) => boolean): Matcher {
  return (received, expected) => {
    demand(expected === undefined, "expected value must be left out", expected);
    return holds(received);
  };
}

function ordering(holds: (received: number, expected: number) => boolean): Matcher {
  return (received, expected) => {
    demand(isNumeric(received), "received value must be a number or bigint", received);
    demand(isNumeric(expected), "expected value must be a number or bigint", expected);
    return holds(received, expected);
  };
}

export function isClose(received: number, expected: number, digits: number): boolean {
  if (received === expected && !Number.isFinite(received)) return true;
  return Math.abs(expected - received) < 10 ** -digits / 2;
}

/** An error's own properties, except those that say where it was created. */
function ownProperties(error: Value): unknown {
  if (!isObject(error)) return error;
  const names = Object.getOwnPropertyNames(error).sort();
  return Object.fromEntries(
    names
      .filter((name) => !/^(stack|fileName|lineNumber)$/.test(name))
      .map((name) => [
        name,
        name === "cause" ? ownProperties(Reflect.get(error, name)) : Reflect.get(error, name),
      ]),
  );
}

function messageAndCause(error: Value): unknown {
  if (!error.cause) return error.message;
  const seen = new WeakSet<object>();
  return JSON.stringify(ownProperties(error), (_, value) => {
    if (!isObject(value))
      return typeof value === "bigint" || value === undefined ? String(value) : value;
    return seen.has(value) ? undefined : (seen.add(value), value);
  });
}

function thrownTest(expected: Value): (thrown: Value, message: string) => boolean {
  if (expected === undefined) return () => true;
  if (typeof expected === "function") return (thrown) => thrown instanceof expected;
  if (typeof expected === "string") return (_, message) => message.includes(expected);
  demand(isObject(expected), "expected value must be a string, pattern, class or error", expected);
  if (typeof expected.test === "function") return (_, message) => expected.test(message);
  if (typeof expected.asymmetricMatch === "function")
    return (thrown) => expected.asymmetricMatch(thrown);
  const namesClass = expected instanceof Error && expected.constructor.name !== "Error";
  return (thrown, message) =>
    messageAndCause(thrown) === messageAndCause(expected) &&
    message === expected.message &&
    (!namesClass || typeof thrown.stack !== "string" || thrown instanceof expected.constructor);
}

export function toThrow(action: Value, expected: Value): Verdict {
  demand(typeof action === "function", "received value must be a function", action);
  const test = thrownTest(expected);
  try {
    action();
  } catch (thrown: Value) {
    const message = typeof thrown?.message === "string" ? thrown.message : String(thrown);
    return { holds: test(thrown, message), found: isError(thrown) ? String(thrown) : thrown };
  }
  return { holds: false, found: NOTHING_THROWN };
}

export const toThrowError = toThrow;

export function toEqual(received: Value, expected: Value): boolean {
  return equals(received, expected, { items: true });
}

export function toStrictEqual(received: Value, expected: Value): boolean {
  return equals(received, expected, { items: true, types: true, undefinedProperties: true });
}

export function toBeCloseTo(received: Value, expected: Value, digits = 2): boolean {
  demand(typeof received === "number", "received value must be a number", received);
  demand(typeof expected === "number", "expected value must be a number", expected);
  return isClose(received, expected, digits);
}

export function toBeInstanceOf(received: Value, expected: Value): boolean {
  demand(typeof expected === "function", "expected value must be a function", expected);
  return received instanceof expected;
}

export function toContain(received: Value, expected: Value): boolean {
  // Unlike `includes`, this never finds NaN.
  if (typeof received !== "string") return [...present(received)].some((item) => item === expected);
  demand(typeof expected === "string", "expected value must be a string", expected);
  return received.includes(expected);
}

export function toContainEqual(received: Value, expected: Value): boolean {
  return [...present(received)].some((item) => toEqual(item, expected));
}

export function toHaveLength(received: Value, expected: Value): boolean {
  demand(typeof received?.length === "number", "received value must have a length", received);
  const isCount = Number.isSafeInteger(expected) && expected >= 0;
  demand(isCount, "expected value must be a non-negative integer", expected);
  return received.length === expected;
}

/** Splits a path such as `a.b[0]` into keys. A key may be empty. */
function keysOf(path: string): string[] {
  const first = path === "" || path.startsWith(".") ? [""] : [];
  return [...first, ...(path.match(/[^.[\]]+|(?=\.(?:\.|$))/g) ?? [])];
}

export function toHaveProperty(received: Value, path: Value, ...expected: Value[]): boolean {
  const isPath = typeof path === "string" || (Array.isArray(path) && path.length > 0);
  demand(isPath, "expected path must be a string or a list of keys", path);
  const keys: PropertyKey[] = typeof path === "string" ? keysOf(path) : [...path];
  const last = keys.pop();
  const owner = keys.reduce((object: Value, key) => object?.[key], present(received));
  if (owner == null || last === undefined) return false;
  if (Object(owner) !== owner || !(last in owner)) return owner[last] !== undefined;
  return !expected.length || toEqual(owner[last], expected[0]);
}

export function toMatch(received: Value, expected: Value): boolean {
  demand(typeof received === "string", "received value must be a string", received);
  if (typeof expected === "string") return received.includes(expected);
  const isPattern = typeof expected?.test === "function";
  demand(isPattern, "expected value must be a string or pattern", expected);
  return new RegExp(expected).test(received);
}

/** Copies `value` without the keys that `subset` lacks. */
function trimmed(value: Value, subset: Value, ancestors: unknown[] = []): unknown {
  if (!isObject(value) || !isObject(subset) || ancestors.includes(subset)) return value;
  const entries = Object.entries(value)
    .filter(([key]) => Array.isArray(value) || key in subset)
    .map(([key, each]) => [key, trimmed(each, Reflect.get(subset, key), [subset, ...ancestors])]);
  if (Array.isArray(value)) return entries.map(([, each]) => each);
  return entries.length ? Object.fromEntries(entries) : value;
}

export function toMatchObject(received: Value, expected: Value): Verdict {
  demand(isObject(received), "received value must be an object", received);
  demand(isObject(expected), "expected value must be an object", expected);
  const holds = equals(received, expected, { items: true, partial: true });
  return holds || { holds, found: trimmed(received, expected) };
}

/** vitest's versions of these matchers give the same verdicts. */
export const SIMPLE_MATCHERS = {
  toBe: (received, expected) => Object.is(received, expected),
  toBeDefined: unary((received) => received !== undefined),
  toBeUndefined: unary((received) => received === undefined),
  toBeNull: unary((received) => received === null),
  toBeNaN: unary(Number.isNaN),
  toBeTruthy: unary((received) => !!received),
  toBeFalsy: unary((received) => !received),
  toBeGreaterThan: ordering((received, expected) => received > expected),
  toBeGreaterThanOrEqual: ordering((received, expected) => received >= expected),
  toBeLessThan: ordering((received, expected) => received < expected),
  toBeLessThanOrEqual: ordering((received, expected) => received <= expected),
} satisfies Record<string, Matcher>;

export const MATCHERS = {
  ...SIMPLE_MATCHERS,
  toBeCloseTo,
  toBeInstanceOf,
  toContain,
  toContainEqual,
  toEqual,
  toHaveLength,
  toHaveProperty,
  toMatch,
  toMatchObject,
  toStrictEqual,
  toThrow,
  toThrowError,
} satisfies Record<string, Matcher>;

export type ValueMatcher = keyof typeof MATCHERS;
export const VALUE_MATCHERS = Object.keys(MATCHERS) as ValueMatcher[];

/** For `toThrow` after a promise: only an error counts as thrown, and a function is still called. */
function asAction(settled: unknown): unknown {
  if (typeof settled === "function") return settled;
  return () => {
    if (isError(settled)) throw settled;
  };
}

/** Throws unless the claim is true of the value. */
export function assertWith(matcher: Matcher, received: unknown, claim: Claim): void {
  const { name, args, isNot = false, promise, message } = claim;
  const call = [promise, isNot && "not", name].filter(Boolean).join(".");
  const heading = `${message ? `${message}\n\n` : ""}expect(received).${call}(${args.length ? "expected" : ""})`;
  let verdict: Verdict;
  try {
    verdict = matcher(
      promise && name.startsWith("toThrow") ? asAction(received) : received,
      ...args,
    );
  } catch (error) {
    throw new TypeError(`${heading}\n\n${(error as Error).message}`);
  }
  const { holds, found } = isObject(verdict) ? verdict : { holds: verdict, found: received };
  if (holds !== isNot) return;
  const lines = [heading, "", `Received: ${printed(found)}`];
  if (args.length)
    lines.splice(2, 0, `Expected: ${isNot ? "not " : ""}${args.map(printed).join(", ")}`);
  const error = new Error(lines.join("\n"));
  // vitest prints a diff for an error with `actual` and `expected`.
  const isLong = isObject(found) || (typeof found === "string" && found.includes("\n"));
  if (!isNot && isLong && COMPARES.test(name))
    Object.assign(error, { actual: found, expected: args[0], showDiff: true });
  throw error;
}

export function assertValue(received: unknown, claim: Claim): void {
  assertWith(MATCHERS[claim.name as ValueMatcher], received, claim);
}
