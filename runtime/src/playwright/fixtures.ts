/** Playwright's `test`, with a `browser` that has both engines. Its `context` and `page` stay Playwright's own. */

import type { Fixtures, PlaywrightWorkerArgs, test as baseTest, TestInfo } from "@playwright/test";

import { distrustBlankPages } from "../api/context/blank-pages";
import { explainFailure } from "../api/context/page-errors";
import { appendToMessage } from "../base/errors";
import { optimiseOnlyHotCode } from "../base/jit";
import { nextTask } from "../base/timing";
import { loadLibrary } from "../loader/jsdom-window";
import { forgetSourcesOfClosedPages } from "../loader/source-maps";
import { attempt, openContexts, playwright } from "./attempt";
import { noteLaunches, SharedBrowser } from "./browser";
import { learnWorkerFixtures } from "./fixture-scope";

type Test = typeof baseTest;
// oxlint-disable-next-line typescript/no-explicit-any
type Given = Record<string, any>;
// oxlint-disable-next-line typescript/no-explicit-any
type Use = (value?: any) => Promise<void>;
type Fixture = (given: Given, use: Use, info: unknown) => Promise<void>;

/** A private fixture: the options of `use` and of `contextOptions`, whichever this version has. */
const OPTIONS = "_combinedContextOptions";

let browser: SharedBrowser | undefined;
let options = {};

/** A fixture as Playwright has defined it. Nothing public gives that. */
function definition(test: Test, name: string): unknown {
  const layers = Object.getOwnPropertySymbols(test).flatMap(
    (key) => Reflect.get(test, key)?.fixtures ?? [],
  );
  return [layers.reverse().find(({ fixtures }) => name in fixtures)?.fixtures[name]].flat()[0];
}

/** `test.use` may name another browser than the project's. */
function isOtherBrowser({ browserName, connectOptions }: Given): boolean {
  const isOther = browserName !== "chromium" || !!connectOptions;
  if (isOther) attempt.bypass("other-browser");
  return isOther;
}

/** Loads the engine that the test needs, outside the test's time. */
async function prepare(): Promise<void> {
  if (!browser) return;
  browser.options = options;
  if (attempt.isEmulated) loadLibrary();
  else await browser.launch();
}

async function workerEngines(
  { playwright: library }: PlaywrightWorkerArgs,
  use: Use,
): Promise<void> {
  noteLaunches(library);
  learnWorkerFixtures();
  await use();
}

/** Runs Playwright's own fixture once a test needs a real browser. */
function sharedBrowser(own: Fixture): Fixture {
  const fixture: Fixture = async (given, use, info) => {
    if (isOtherBrowser(given)) return own(given, use, info);
    browser = new SharedBrowser(given.playwright.chromium, (useReal) => own(given, useReal, info));
    await prepare();
    await use(browser.api);
    await browser.close();
  };
  // Playwright reads what a fixture depends on from its text.
  return Object.assign(fixture, { toString: () => String(own) });
}

/** Runs for `beforeAll` and `afterAll` too. */
async function engineOptions(
  {
    _combinedContextOptions,
    actionTimeout,
    navigationTimeout,
    testIdAttribute,
    browserName,
    connectOptions,
  }: Given,
  use: Use,
): Promise<void> {
  isOtherBrowser({ browserName, connectOptions });
  options = { ..._combinedContextOptions, actionTimeout, navigationTimeout, testIdAttribute };
  await prepare();
  await use();
  attempt.leaveHook();
  options = {};
  if (browser) browser.options = options;
}

async function engine({}: object, use: Use, info: TestInfo): Promise<void> {
  const { run } = attempt;
  attempt.isInTest = true;
  await use();
  attempt.leaveTest();
  if (!attempt.contexts.size) return;
  const errors = info.errors.filter(({ message }) => message) as Error[];
  if (errors[0] && run.waitingFor) appendToMessage(errors[0], `Waiting for ${run.waitingFor}`);
  await explainFailure([...attempt.contexts], errors);
  forgetSourcesOfClosedPages();
  if (openContexts.size) return;
  // As when a browser closes the page. Node reports the rejection once the microtasks have run.
  for (const reject of run.waits)
    reject(new Error("Test ended while this call was still waiting."));
  await nextTask();
}

/** Undefined if this Playwright lacks what they need. */
export function withEngines(test: Test): Test | undefined {
  const ownBrowser = definition(test, "browser");
  if (typeof ownBrowser !== "function" || !definition(test, OPTIONS)) return undefined;
  optimiseOnlyHotCode();
  distrustBlankPages();
  playwright.info = test.info;
  const unseen = { box: true, timeout: 0 };
  const fixtures = {
    _workerEngines: [workerEngines, { box: true, scope: "worker", auto: true }],
    browser: [sharedBrowser(ownBrowser as Fixture), { scope: "worker", timeout: 0 }],
    _engineOptions: [engineOptions, { ...unseen, auto: "all-hooks-included" }],
    _engine: [engine, { ...unseen, auto: true }],
  };
  return test.extend(fixtures as Fixtures);
}
