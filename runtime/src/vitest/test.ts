/** Playwright's `test`, declared on vitest under the same titles. */

import path from "node:path";
import * as vitest from "vitest";
import { guarded } from "../api/unsupported-members";
import { TimeoutError } from "../base/errors";
import { within } from "../base/timing";
import { config } from "./config";
import { currentInfo, currentTest } from "./current-test";
import { expect } from "./expect";
import type { Fixtures } from "./fixtures";
import { isHeldBack } from "./held-back";
import { runAfterAll, runBeforeAll, runTest } from "./run-test";
import { Suite, type Body, type Details, type HookKind } from "./suite";
import type { Modifier, TestInfo } from "./test-info";

type Declaration<Fn> = [title: string, body: Fn] | [title: string, details: Details, body: Fn];
type Block = Declaration<() => void> | [body: () => void];
type Declare = (...args: Declaration<Body>) => void;
type Modify = Declare & ((condition?: unknown, description?: string) => void);
type AddHook = (...args: [Body] | [title: string, Body]) => void;

export interface TestType extends Declare, Record<HookKind, AddHook>, Record<Modifier, Modify> {
  only: Declare;
  describe: typeof describe;
  expect: typeof expect;
  extend(fixtures: Fixtures): TestType;
  use(fixtures: Fixtures): void;
  step: typeof step;
  info(): TestInfo;
  setTimeout(timeout: number): void;
}

/** Turns vitest's timeout off. We enforce timeouts, because a Playwright test can change its own. */
const NO_TIMEOUT = 0;

let root: { testPath: string | undefined; suite: Suite } | undefined;
let collecting: Suite | undefined;

function attachHooks(suite: Suite): void {
  vitest.beforeAll(() => runBeforeAll(suite), NO_TIMEOUT);
  vitest.afterAll(() => runAfterAll(suite), NO_TIMEOUT);
}

function currentSuite(): Suite {
  // Without isolation, one copy of this module serves many files.
  const { testPath } = vitest.expect.getState();
  if (!root || root.testPath !== testPath) {
    root = { testPath, suite: new Suite() };
    root.suite.file = testPath ?? "";
    attachHooks(root.suite);
  }
  return collecting ?? root.suite;
}

/** Names the Playwright spec that this file came from, whose baselines it reads. */
export function migratedFrom(spec: string): void {
  currentSuite().path[0].file = path.resolve(config.rootDir, spec);
}

function declareBlock(args: Block, mode?: "serial" | "skip" | "only"): void {
  const title = typeof args[0] === "string" ? args[0] : "";
  const suite = new Suite(currentSuite(), title, args.length === 3 ? args[1] : {});
  suite.isSerial = mode === "serial";
  if (mode === "skip") suite.modifiers.push({ type: "skip", args: [] });
  const collect = (): void => {
    const outer = collecting;
    collecting = suite;
    try {
      attachHooks(suite);
      (args.at(-1) as () => void)();
    } finally {
      collecting = outer;
    }
  };
  if (!title) collect();
  else
    (mode === "skip" || mode === "only" ? vitest.describe[mode] : vitest.describe)(title, collect);
}

const describe = guarded(
  "describe",
  Object.assign((...args: Block) => declareBlock(args), {
    serial: (...args: Block) => declareBlock(args, "serial"),
    parallel: (...args: Block) => declareBlock(args),
    skip: (...args: Block) => declareBlock(args, "skip"),
    fixme: (...args: Block) => declareBlock(args, "skip"),
    only: (...args: Block) => declareBlock(args, "only"),
    configure({ mode, timeout, retries }: { mode?: string; timeout?: number; retries?: number }) {
      const suite = currentSuite();
      if (mode) suite.isSerial = mode === "serial";
      suite.timeout = timeout ?? suite.timeout;
      suite.retries = retries ?? suite.retries;
    },
  }),
);

async function step<T>(
  title: string,
  body: (info: object) => T | Promise<T>,
  { timeout = 0 } = {},
): Promise<T> {
  const late = Symbol();
  const result = await within<T | typeof late>(
    timeout,
    (async () => body(guarded("step", {})))(),
    late,
  );
  if (result === late) throw new TimeoutError(`Step timeout of ${timeout}ms exceeded: ${title}`);
  return result;
}

function createTest(extensions: Fixtures[]): TestType {
  const declare = (
    args: Declaration<Body>,
    modifier?: Modifier,
    it: typeof vitest.it.only = vitest.it,
  ): void => {
    const [title] = args;
    const details = args.length === 3 ? args[1] : {};
    const test = {
      suite: currentSuite(),
      title,
      details,
      body: args.at(-1) as Body,
      extensions,
      modifier,
    };
    const titles = [...test.suite.path.map((block) => block.title), title];
    const isOff =
      modifier === "skip" || modifier === "fixme" || isHeldBack(root?.testPath ?? "", titles);
    if (!isOff) for (const block of test.suite.path) block.nearestTest ??= test;
    const declarer = isOff ? vitest.it.skip : it;
    // If no block sets `retries`, vitest's own setting applies.
    const retry = test.suite.path.flatMap((block) => block.retries ?? []).at(-1);
    const options = { timeout: NO_TIMEOUT, ...(retry !== undefined && { retry }) };
    declarer(title, options, (context) => runTest(test, context));
  };
  const modifier =
    (type: Modifier) =>
    (...args: unknown[]): void => {
      const run = currentTest();
      if (typeof args[0] === "string" && typeof args.at(-1) === "function")
        declare(args as Declaration<Body>, type);
      else if (run) run.info.modify(type, args);
      else currentSuite().modifiers.push({ type, args });
    };
  const hook =
    (kind: HookKind): AddHook =>
    (...args) => {
      currentSuite().hooks.push({ kind, body: args.at(-1) as Body });
    };
  const test = Object.assign((...args: Declaration<Body>) => declare(args), {
    describe,
    expect,
    step,
    only: (...args: Declaration<Body>) => declare(args, undefined, vitest.it.only),
    skip: modifier("skip"),
    fixme: modifier("fixme"),
    fail: modifier("fail"),
    slow: modifier("slow"),
    beforeAll: hook("beforeAll"),
    afterAll: hook("afterAll"),
    beforeEach: hook("beforeEach"),
    afterEach: hook("afterEach"),
    extend: (fixtures: Fixtures) => createTest([...extensions, fixtures]),
    use: (fixtures: Fixtures) => void currentSuite().uses.push(fixtures),
    info: () => currentInfo("test.info()"),
    setTimeout(timeout: number) {
      const run = currentTest();
      if (run) run.info.setTimeout(timeout);
      else currentSuite().timeout = timeout;
    },
  });
  extensionsByTest.set(test.extend, extensions);
  return guarded("test", test);
}

const extensionsByTest = new WeakMap<object, Fixtures[]>();

export const test = createTest([]);

export function mergeTests(...tests: TestType[]): TestType {
  return createTest([
    ...new Set(tests.flatMap((other) => extensionsByTest.get(other.extend) ?? [])),
  ]);
}
