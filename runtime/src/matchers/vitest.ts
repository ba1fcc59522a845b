/** Playwright's verdicts for a test file that keeps vitest's `expect`. */

import { chai, expect } from "vitest";
import { asymmetricMatchers } from "./asymmetric";
import { blamingCaller, callSite, locate } from "./call-site";
import { pollBlock, pollValue, type Clock, type Pace } from "./polling";
import { MATCHERS, SIMPLE_MATCHERS, assertWith, type Matcher } from "./values";

type Method = (this: object, ...args: unknown[]) => unknown;
type Polled = Record<string, (...args: unknown[]) => Promise<void>>;

// Captured now, because a test may fake timers.
const { setTimeout } = globalThis;
const now = performance.now.bind(performance);
const { flag } = chai.util;
/** The matchers that test files have installed. */
const strict: Record<string, Matcher> = {};

/** Without isolation, files share `expect`, so each replacement applies to one file only. */
function replaceIn(file: unknown, owner: object, name: string, ours: Method): void {
  const theirs: Method = Reflect.get(owner, name);
  Reflect.set(owner, name, function call(this: object, ...args: unknown[]) {
    if (expect.getState().testPath !== file) return theirs.apply(this, args);
    try {
      return ours.apply(this, args);
    } catch (error) {
      locate(error, callSite(call));
      if (!(this instanceof chai.Assertion && flag(this, "soft"))) throw error;
      return expect.soft(error).toSatisfy(() => {
        throw error;
      });
    }
  });
}

/** Call it once, at the top of a test file. It puts these matchers in place of vitest's. */
export function matchStrictly(matchers: Record<string, Matcher>): void {
  const file = expect.getState().testPath;
  Object.assign(strict, matchers);
  for (const [name, matcher] of Object.entries(matchers)) {
    replaceIn(file, chai.Assertion.prototype, name, function (...args) {
      const given = flag(this, "message");
      const [isNot, promise] = [!!flag(this, "negate"), flag(this, "promise")];
      const message = typeof given === "object" ? given?.message : given;
      assertWith(matcher, flag(this, "object"), { name, args, isNot, promise, message });
    });
  }
}

/** `matchStrictly` for all of Playwright's matchers. Snapshots and vitest's other matchers are unchanged. */
export function matchLikePlaywright(): void {
  const file = expect.getState().testPath;
  const { prototype } = chai.Assertion;
  matchStrictly(MATCHERS);
  const { not, ...plain } = asymmetricMatchers;
  for (const [name, ours] of Object.entries(plain)) replaceIn(file, expect, name, ours);
  for (const [name, ours] of Object.entries(not)) replaceIn(file, expect.not, name, ours);

  // Playwright calls a function to get the promise. vitest does so for `rejects` only.
  const theirs = Object.getOwnPropertyDescriptor(prototype, "resolves");
  Object.defineProperty(prototype, "resolves", {
    ...theirs,
    get(this: object) {
      const subject: unknown = flag(this, "object");
      if (typeof subject === "function" && expect.getState().testPath === file)
        flag(this, "object", subject());
      return theirs?.get?.call(this);
    },
  });
}

/** Real time. A wait that outlives its test stops when the next one starts. */
function testClock(): Clock {
  const { currentTestName } = expect.getState();
  return {
    now,
    async pause(milliseconds, failure) {
      await new Promise((resolve) => setTimeout(resolve, milliseconds));
      if (expect.getState().currentTestName !== currentTestName) throw failure;
    },
  };
}

/** Playwright's `expect.poll`, with the simple matchers and those that the file has installed. */
export function poll(
  read: () => unknown,
  options: Pace & { timeout: number },
): Polled & { not: Polled } {
  const matchers = (isNot: boolean): Polled => {
    const entries = Object.entries({ ...SIMPLE_MATCHERS, ...strict }).map(([name, matcher]) => [
      name,
      blamingCaller((...args: unknown[]) => {
        const assert = (value: unknown): void => assertWith(matcher, value, { name, args, isNot });
        return pollValue(read, assert, options, testClock());
      }),
    ]);
    return Object.fromEntries(entries);
  };
  return Object.assign(matchers(false), { not: matchers(true) });
}

/** Playwright's `expect(block).toPass()`. Without a timeout, only the test's timeout applies. */
export const toPass = blamingCaller((block: () => unknown, options: Pace = {}) =>
  pollBlock(block, options, testClock()),
);
