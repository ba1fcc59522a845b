/** Runs one test or suite hook in Playwright's order, and reports the outcome to vitest. */

import type { TestContext } from "vitest";
import { guarded } from "../api/unsupported-members";
import { UnsupportedError } from "../base/errors";
import { nextTask, now, sleep } from "../base/timing";
import { pendingCalls } from "../matchers/call-site";
import { config } from "./config";
import { setCurrentTest, type TestRun } from "./current-test";
import { Deadline, isSpent, timeSlot, type TimeSlot } from "./deadline";
import { describePage, firstOf, timeoutOf } from "./failures";
import { FixtureRunner, type Scope } from "./fixtures";
import { catchStrayErrors } from "./stray-errors";
import type { Body, Hook, Suite, TestCase } from "./suite";
import { TestInfo } from "./test-info";

/** How long a wait that was not awaited gets for its first attempt. */
const FIRST_ATTEMPT_MS = 1000;

/** Runs a test or a suite hook, and cleans up its pending waits and stray errors. */
async function inRun(
  suite: Suite,
  title: string,
  isSuiteHook: boolean,
  work: (run: TestRun) => Promise<void>,
): Promise<TestInfo> {
  const titles = [...suite.path.map((block) => block.title).filter(Boolean), title];
  const blocks = isSuiteHook ? [] : suite.path;
  const timeout = blocks.reduce((outer, block) => block.timeout ?? outer, config.timeout);
  const info = guarded("testInfo", new TestInfo(suite.path[0].file, titles, timeout));
  const run: TestRun = { info, isSuiteHook, ended: false, waits: new Set(), firstAttempts: 0 };
  setCurrentTest(run);
  const stopCatching = catchStrayErrors(run);
  try {
    await work(run);
  } finally {
    run.ended = true;
    // The page of a suite hook stays open.
    for (const reject of isSuiteHook ? [] : run.waits)
      reject(new Error("Test ended while this call was still waiting. Is an `await` missing?"));
    // Node reports an unhandled rejection only once the microtasks have run.
    await nextTask();
    stopCatching();
    pendingCalls.clear();
    setCurrentTest(undefined);
  }
  return info;
}

function fixturesFor({ suite, extensions }: TestCase, info: TestInfo): FixtureRunner {
  return new FixtureRunner(
    extensions,
    suite.path.flatMap((block) => block.uses),
    suite.workerScope,
    info,
  );
}

/** Runs a phase against a time limit, and records whatever goes wrong. */
async function attempt(run: TestRun, slot: TimeSlot, phase: () => Promise<unknown>): Promise<void> {
  const { info } = run;
  // Cleaning up goes on after a time-out, as it does when Playwright ends the worker.
  const deadline = new Deadline(isSpent(slot) ? timeSlot(config.timeout) : slot);
  info.deadline = deadline;
  phase()
    .catch((error: unknown) => deadline.isOver || info.recordError(error))
    .finally(() => deadline.stop());
  const spent = await deadline.over;
  info.deadline = undefined;
  if (!spent) return;
  info.recordError(timeoutOf(run, spent));
  info.status = "timedOut";
}

async function tearDown(run: TestRun, slot: TimeSlot, { instances }: Scope): Promise<void> {
  while (instances.length)
    await attempt(run, slot, async () => instances.pop()?.tearDown(run.info));
}

/** In a browser, an assertion that is not awaited but passes at once finishes before the page closes. */
async function letFirstAttemptsEnd(run: TestRun): Promise<void> {
  const end = now() + FIRST_ATTEMPT_MS;
  while (run.firstAttempts && !run.info.errors.length && now() < end) await sleep(1);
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
  for (const block of suite.path) block.nearestTest = test;

  let page = "";
  const info = await inRun(suite, test.title, false, async (run) => {
    run.info.retry = retry;
    addDetails(run.info, test);
    const fixtures = fixturesFor(test, run.info);
    let hasStarted = false;
    await attempt(run, run.info.slot, async () => {
      if (test.modifier) run.info.modify(test.modifier, []);
      await applyModifiers(suite, fixtures, run.info);
      hasStarted = true;
      await fixtures.setUpAutomatic("worker");
      await fixtures.setUpAutomatic("test");
      for (const hook of suite.path.flatMap((block) => block.hooksOf("beforeEach")))
        await fixtures.call(hook.body);
      await fixtures.call(test.body);
    });
    await letFirstAttemptsEnd(run);
    if (run.info.errors.length) page = describePage(run);

    const limits = [config.timeout, run.info.timeout];
    const after = timeSlot(limits.includes(0) ? 0 : Math.max(...limits));
    const afterEach = suite.path.reverse().flatMap((block) => block.hooksOf("afterEach"));
    for (const hook of hasStarted ? afterEach : [])
      await attempt(run, after, () => fixtures.call(hook.body));
    await tearDown(run, after, fixtures.testScope);
  });

  const { tags, annotations } = info;
  Object.assign(context.task.meta, { baselines: info.baselines.list(), tags, annotations });
  // An unsupported API is never the failure that `test.fail` expects.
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
  const test = suite.nearestTest;
  if (!test) return [];
  const { status, errors } = await inRun(suite, `${hook.kind} hook`, true, async (run) => {
    const fixtures = fixturesFor(test, run.info);
    await attempt(run, run.info.slot, async () => {
      await applyModifiers(suite, fixtures, run.info);
      await fixtures.setUpAutomatic("worker");
      await fixtures.call(hook.body);
    });
    await tearDown(run, run.info.slot, fixtures.testScope);
  });
  if (status === "skipped") suite.modifiers.push({ type: "skip", args: [] });
  return errors;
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
    const info = await inRun(suite, "worker teardown", true, (run) =>
      tearDown(run, run.info.slot, suite.workerScope),
    );
    errors.push(...info.errors);
  }
  if (errors.length) throw firstOf(errors);
}
