/** Runs one test or suite hook in Playwright's order, and reports the outcome to vitest. */

import type { TestContext } from "vitest";
import { pendingCalls } from "../matchers/call-site";
import { config } from "./config";
import { UnsupportedError } from "./errors";
import { describePage, firstOf, timeoutOf } from "./failures";
import { FixtureRunner, type Fixtures } from "./fixtures";
import { guarded } from "./guard";
import { setRun, type Run } from "./running";
import type { Body, Details, Hook, Suite } from "./suite";
import { TestInfo, type Modifier } from "./test-info";

export interface TestCase {
  suite: Suite;
  title: string;
  details: Details;
  body: Body;
  extensions: Fixtures[];
  modifier?: Modifier;
}

function startRun(suite: Suite, title: string, isSuiteHook: boolean): Run {
  const titles = [...suite.path.map((block) => block.title).filter(Boolean), title];
  const blocks = isSuiteHook ? [] : suite.path;
  const timeout = blocks.reduce((outer, block) => block.timeout ?? outer, config.timeout);
  const info = guarded("testInfo", new TestInfo(suite.path[0].file, titles, timeout));
  const run = { info, isSuiteHook, ended: false };
  setRun(run);
  return run;
}

function fixturesFor(suite: Suite, extensions: Fixtures[], info: TestInfo): FixtureRunner {
  return new FixtureRunner(
    extensions,
    suite.path.flatMap((block) => block.uses),
    suite.workerScope,
    info,
  );
}

/** Runs a phase against the test's timeout, and records whatever goes wrong. */
async function attempt(run: Run, phase: () => Promise<unknown>): Promise<void> {
  const { info } = run;
  let isLate = false;
  const recorded = (): Promise<void> =>
    phase().then(
      () => {},
      (error: unknown) => void (isLate || info.recordError(error)),
    );
  if (await info.finishesInTime(recorded)) return;
  isLate = true;
  info.recordError(timeoutOf(run));
  info.status = "timedOut";
}

function endRun(run: Run): void {
  run.ended = true;
  pendingCalls.clear();
  setRun(undefined);
}

async function applyModifiers(
  suite: Suite,
  fixtures: FixtureRunner,
  info: TestInfo,
): Promise<void> {
  for (const { type, args } of suite.path.flatMap((block) => block.modifiers)) {
    const [condition, description] = args;
    const isComputed = typeof condition === "function";
    info.modify(type, isComputed ? [await fixtures.call(condition as Body), description] : args);
  }
}

function addDetails(info: TestInfo, { suite, title, details }: TestCase): void {
  for (const block of [...suite.path, { title, details }]) {
    info.tags.push(...(block.title.match(/@\S+/g) ?? []), ...[block.details.tag ?? []].flat());
    info.annotations.push(...[block.details.annotation ?? []].flat());
  }
}

export async function runTest(test: TestCase, context: TestContext): Promise<void> {
  const { suite } = test;
  const retry = context.task.result?.retryCount ?? 0;
  if (!retry && suite.path.some((block) => block.isSerial && block.hasFailure)) context.skip();
  const run = startRun(suite, test.title, false);
  const { info } = run;
  info.retry = retry;
  addDetails(info, test);
  const fixtures = fixturesFor(suite, test.extensions, info);

  let hasStarted = false;
  await attempt(run, async () => {
    if (test.modifier) info.modify(test.modifier, []);
    await applyModifiers(suite, fixtures, info);
    hasStarted = true;
    await fixtures.setUpAutomatic("worker");
    await fixtures.setUpAutomatic("test");
    for (const hook of suite.path.flatMap((block) => block.hooksOf("beforeEach")))
      await fixtures.call(hook.body);
    await fixtures.call(test.body);
  });
  const page = info.errors.length ? describePage() : "";
  const afterEach = suite.path.reverse().flatMap((block) => block.hooksOf("afterEach"));
  for (const hook of hasStarted ? afterEach : [])
    await attempt(run, () => fixtures.call(hook.body));
  await attempt(run, () => fixtures.testScope.tearDown(info));
  endRun(run);

  const { tags, annotations } = info;
  Object.assign(context.task.meta, { baselines: info.baselines.list(), tags, annotations });
  // A gap in the runtime is never the failure that `test.fail` expects.
  const gap = info.errors.find((error) => error instanceof UnsupportedError);
  const isAsExpected = !gap && (info.status === info.expectedStatus || info.status === "skipped");
  for (const block of suite.path) block.hasFailure = !isAsExpected;
  if (!isAsExpected) {
    throw info.errors.length
      ? firstOf(info.errors, page)
      : new Error("Expected to fail, but passed.");
  }
  info.removeOutput();
  if (info.status === "skipped") context.skip();
}

async function runHook(suite: Suite, hook: Hook): Promise<Error[]> {
  const run = startRun(suite, `${hook.kind} hook`, true);
  const fixtures = fixturesFor(suite, hook.extensions, run.info);
  await attempt(run, async () => {
    await applyModifiers(suite, fixtures, run.info);
    await fixtures.setUpAutomatic("worker");
    await fixtures.call(hook.body);
  });
  await attempt(run, () => fixtures.testScope.tearDown(run.info));
  endRun(run);
  if (run.info.status === "skipped") suite.modifiers.push({ type: "skip", args: [] });
  return run.info.errors;
}

export async function runBeforeAll(suite: Suite): Promise<void> {
  for (const hook of suite.hooksOf("beforeAll")) {
    const errors = await runHook(suite, hook);
    if (errors.length) throw firstOf(errors);
  }
}

export async function runAfterAll(suite: Suite): Promise<void> {
  const errors: Error[] = [];
  for (const hook of suite.hooksOf("afterAll")) errors.push(...(await runHook(suite, hook)));
  if (!suite.parent) {
    const run = startRun(suite, "worker teardown", true);
    await attempt(run, () => suite.workerScope.tearDown(run.info));
    endRun(run);
    errors.push(...run.info.errors);
  }
  if (errors.length) throw firstOf(errors);
}
