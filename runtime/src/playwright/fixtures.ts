/** Playwright's `test`, with a `browser` that has both engines. Its `context` and `page` stay Playwright's own. */

import type { Fixtures, PlaywrightWorkerArgs, test as baseTest, TestInfo } from "@playwright/test";

import { explainFailure } from "../api/context/page-errors";
import { registry } from "../api/query";
import { serveWebApps } from "../api/supported-api";
import { appendToMessage, TimeoutError } from "../base/errors";
import { nextTask } from "../base/timing";
import { loadLibrary } from "../loader/jsdom-window";
import { forgetSourcesOfClosedPages } from "../loader/source-maps";
import { attempt, openContexts, playwright } from "./attempt";
import { noteLaunches, SharedBrowser } from "./dual-engine-browser";
import { learnWorkerFixtures } from "./fixture-scope";
import { type Definitions, unknownOptions, unknownSetting } from "./options";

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
let unknownOption: string | undefined;

/** The fixtures as Playwright has defined them. No public API gives them. */
function definitions(test: Test): Definitions {
  const layers: { fixtures: Definitions }[] = Object.getOwnPropertySymbols(test).flatMap(
    (key) => Reflect.get(test, key)?.fixtures ?? [],
  );
  return Object.assign({}, ...layers.map(({ fixtures }) => fixtures));
}

/** Playwright reads what a fixture depends on from its text. */
function dependingOn(text: string, fixture: Fixture): Fixture {
  return Object.assign(fixture, { toString: () => text });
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
  browser.unknownOption = unknownOption;
  if (attempt.isEmulated) loadLibrary();
  else await browser.launch();
}

/** Makes the emulator follow what tests do with Playwright's own objects. */
function follow({ selectors, errors }: PlaywrightWorkerArgs["playwright"]): void {
  Object.setPrototypeOf(TimeoutError.prototype, errors.TimeoutError.prototype);
  // A file may have registered a selector engine as it loaded. No public API lists them.
  const registered = Object(selectors);
  registry.engines = () => registered._selectorEngines ?? registered._registrations;
  const setTestIdAttribute = selectors.setTestIdAttribute.bind(selectors);
  selectors.setTestIdAttribute = (name) => setTestIdAttribute((registry.testIdAttribute = name));
}

async function workerEngines(
  { playwright: library }: PlaywrightWorkerArgs,
  use: Use,
): Promise<void> {
  noteLaunches(library);
  follow(library);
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
  return dependingOn(String(own), fixture);
}

/** Runs for `beforeAll` and `afterAll` too. */
function engineOptions(unknown: Definitions): Fixture {
  const names = `${OPTIONS}, actionTimeout, navigationTimeout, testIdAttribute, browserName, connectOptions`;
  const all = [names, "launchOptions", ...Object.keys(unknown)].join(", ");
  return dependingOn(`async ({ ${all} }) => {}`, async (given, use, info) => {
    const { actionTimeout, navigationTimeout, testIdAttribute } = given;
    isOtherBrowser(given);
    options = { ...given[OPTIONS], actionTimeout, navigationTimeout, testIdAttribute };
    unknownOption = unknownSetting(info as TestInfo, given, unknown);
    await prepare();
    await use();
    attempt.leaveHook();
    options = {};
    if (browser) browser.options = options;
  });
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

/** `test` with our fixtures. Undefined if this Playwright lacks what they need. */
export function withEngines(test: Test): Test | undefined {
  const own = definitions(test);
  const [ownBrowser, combine] = [own.browser, own[OPTIONS]].map((each) => [each].flat()[0]);
  if (typeof ownBrowser !== "function" || !combine) return undefined;
  const unknown = unknownOptions(own, String(combine));
  serveWebApps();
  playwright.info = test.info;
  const unseen = { box: true, timeout: 0 };
  const fixtures = {
    _workerEngines: [workerEngines, { box: true, scope: "worker", auto: true }],
    browser: [sharedBrowser(ownBrowser as Fixture), { scope: "worker", timeout: 0 }],
    _engineOptions: [engineOptions(unknown), { ...unseen, auto: "all-hooks-included" }],
    _engine: [engine, { ...unseen, auto: true }],
  };
  return test.extend(fixtures as Fixtures);
}
