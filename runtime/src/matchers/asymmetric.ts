/** Playwright's `expect.any`, `expect.objectContaining` and their like. */

import { inspect } from "node:util";
import { equals, isA, ownKeys, type Value } from "./equality";
import { isClose, printed } from "./values";

/** Undefined rejects a value with `not` as well as without. */
type Test = (other: Value) => boolean | undefined;
type Factory = (...samples: Value[]) => Test;

const PRIMITIVES = new Set<unknown>([String, Number, Function, Boolean, BigInt, Symbol]);

function demand(holds: boolean, what: string, sample: unknown): void {
  if (!holds) throw new TypeError(`Expected ${what}, not ${printed(sample)}`);
}

const any: Factory = (type) => {
  demand(type !== undefined, "a constructor", type);
  return (other) => {
    if (type === Object) return typeof other === "object";
    if (type === Array) return Array.isArray(other);
    return (
      (PRIMITIVES.has(type) && typeof other === type.name.toLowerCase()) || other instanceof type
    );
  };
};

const NEGATABLE = {
  arrayContaining: (items) => (other) => {
    demand(Array.isArray(items), "an array", items);
    return items.every(
      (item: unknown) => Array.isArray(other) && other.some((each) => equals(item, each)),
    );
  },
  arrayOf(item) {
    const test: Test = typeof item === "function" ? any(item) : (each) => equals(item, each);
    return (other) => Array.isArray(other) && other.every(test);
  },
  objectContaining: (sample) => (other) => {
    demand(typeof sample === "object", "an object", sample);
    if (typeof other !== "object" || Array.isArray(other)) return undefined;
    demand(sample !== null, "an object", sample);
    return ownKeys(sample).every(
      (key) => other !== null && key in other && equals(sample[key], other[key]),
    );
  },
  stringContaining(part) {
    demand(isA("String", part), "a string", part);
    return (other) => isA<string>("String", other) && other.includes(part);
  },
  stringMatching(source) {
    demand(isA("String", source) || isA("RegExp", source), "a string or a pattern", source);
    const pattern = new RegExp(source);
    return (other) => isA<string>("String", other) && pattern.test(other);
  },
  closeTo(number, digits = 2) {
    for (const each of [number, digits]) demand(isA("Number", each), "a number", each);
    return (other) => (isA<number>("Number", other) ? isClose(other, number, digits) : undefined);
  },
} satisfies Record<string, Factory>;

class AsymmetricMatcher {
  readonly $$typeof = Symbol.for("jest.asymmetricMatcher");
  readonly asymmetricMatch: (other: unknown) => boolean;
  /** How vitest prints the matcher. */
  readonly toAsymmetricMatcher: () => string;

  constructor(name: string, samples: unknown[], test: Test, wanted: boolean) {
    this.asymmetricMatch = (other) => test(other) === wanted;
    this.toAsymmetricMatcher = () =>
      `expect.${wanted ? "" : "not."}${name}(${samples.map(printed).join(", ")})`;
  }

  [inspect.custom](): string {
    return this.toAsymmetricMatcher();
  }
}

function matchersOf<Name extends string>(factories: Record<Name, Factory>, wanted: boolean) {
  const entries = Object.entries<Factory>(factories).map(([name, factory]) => [
    name,
    (...samples: unknown[]) => new AsymmetricMatcher(name, samples, factory(...samples), wanted),
  ]);
  return Object.fromEntries(entries) as Record<Name, (...samples: unknown[]) => object>;
}

export const asymmetricMatchers = {
  ...matchersOf({ ...NEGATABLE, any, anything: () => (other) => other != null }, true),
  not: matchersOf(NEGATABLE, false),
};
