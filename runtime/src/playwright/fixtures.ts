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

type Test = typeof baseTest;
// oxlint-disable-next-line typescript/no-explicit-any
type Given = Record<string, any>;
type Use = (value?: unknown) => Promise<void>;

/** A private fixture: the options of `use` and of `contextOptions`, whichever this version has. */
const OPTIONS = "_combinedContextOptions";

let browser: SharedBrowser | undefined;
let options = {};

function definesOptions(test: Test): boolean {
  const layers = Object.getOwnPropertySymbols(test).flatMap(
    (key) => Reflect.get(test, key)?.fixtures ?? [],
  );
  return layers.some(({ fixtures }) => OPTIONS in fixtures);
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
  await use();
}

async function sharedBrowser({ playwright: library, browserName }: Given, use: Use): Promise<void> {
  if (browserName !== "chromium") attempt.bypass("other-browser");
  browser = new SharedBrowser(library[browserName]);
  await prepare();
  await use(browser.api);
  await browser.close();
}

/** Runs for `beforeAll` and `afterAll` too. */
async function engineOptions(
  {
    _combinedContextOptions,
    actionTimeout,
    navigationTimeout,
    testIdAttribute,
    browserName,
  }: Given,
  use: Use,
): Promise<void> {
  if (browserName !== "chromium") attempt.bypass("other-browser");
  options = { ..._combinedContextOptions, actionTimeout, navigationTimeout, testIdAttribute };
  await prepare();
  await use();
  options = {};
  if (browser) browser.options = options;
}

async function engine({}: object, use: Use, info: TestInfo): Promise<void> {
  const { run } = attempt;
  attempt.isInTest = true;
  await use();
  attempt.isInTest = false;
  attempt.refuseOtherVerdicts();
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
  if (!definesOptions(test)) return undefined;
  optimiseOnlyHotCode();
  distrustBlankPages();
  playwright.info = test.info;
  const unseen = { box: true, timeout: 0 };
  const fixtures = {
    _workerEngines: [workerEngines, { ...unseen, scope: "worker", auto: true }],
    browser: [sharedBrowser, { scope: "worker", timeout: 0 }],
    _engineOptions: [engineOptions, { ...unseen, auto: "all-hooks-included" }],
    _engine: [engine, { ...unseen, auto: true }],
  };
  return test.extend(fixtures as Fixtures);
}
