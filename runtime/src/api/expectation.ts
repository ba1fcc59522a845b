/** Retries a web-first assertion until it passes. Arguments and result match Playwright's own `_expect`. */

import { format } from "node:util";
import { TimeoutError, UnsupportedError, asError, unsupported } from "../base/errors";
import { inspect } from "../css/computed-style";
import { exactValue } from "../css/exact-value";
import { parseTemplate } from "./aria";
import { isBlank } from "./blank-page";
import { NotYet, type Timeout } from "./driver";
import type { Frame } from "./frame";
import { rejectGeometry } from "./layout-guards";
import { engine, selectors, type Verdict } from "./injected-script";
import { LIMIT, Limit } from "./call-timeout";
import type { Locator } from "./locator";
import { isBefore } from "./playwright-core";
import { truncated } from "./truncation";
import { driverOf, onlyOne, preview } from "./query";
import { fromPage, runInPage, toPage } from "./serialization";

export interface Expectation extends Timeout {
  isNot?: boolean;
  title?: string;
  expressionArg?: string;
  expectedText?: object[];
  expectedNumber?: number;
  expectedValue?: unknown;
  useInnerText?: boolean;
  pseudo?: string;
}

export interface Outcome extends Verdict {
  timedOut?: boolean;
  errorMessage?: string;
  log?: string[];
  /** The received value, in the same form for every Playwright version. */
  value?: unknown;
}

/** `matches` is undefined where the check fails with or without `not`; `problem` then says why. */
interface Observation extends Partial<Verdict> {
  problem?: string;
  element?: Element;
}

/** Any other expression, including those of later Playwright versions, may need layout. */
const KNOWN =
  /^to\.(be\.(attached|detached|(un)?checked|disabled|editable|readonly|empty|enabled|focused|hidden|visible)|(have|contain)\.(text|class)(\.array)?|have\.(accessible\.(name|description|error\.message)|attribute(\.value)?|count|css|id|property|role|title|url|values?)|match\.aria)$/;
const READS_TEXT = /\.(text|aria)\b/;
const IF_MISSING: Record<string, boolean | undefined> = {
  "to.be.hidden": true,
  "to.be.detached": true,
  "to.be.visible": false,
  "to.be.attached": false,
};

let latestName = "Expect";

/** For the versions of Playwright that do not tell `_expect` which matcher calls it. */
export function nameAssertion(name: string): void {
  latestName = name;
}

function onText(received: string, { expectedText = [] }: Expectation): Verdict {
  return {
    received,
    matches: new (engine().ExpectedTextMatcher)(expectedText[0]).matches(received),
  };
}

/** Compares in the page's realm, since Playwright's equality checks constructors. */
function onProperty(locator: Locator, element: Element, options: Expectation): Verdict {
  const driver = driverOf(element) ?? locator.driver;
  const path = String(options.expressionArg).split(".");
  const value = path.reduce<unknown>((owner, key) => Object(owner)[key], element);
  const equals = runInPage(driver, `(${String(engine().deepEquals)})`) as typeof Object.is;
  const matches = equals(value, toPage(driver, options.expectedValue));
  return { matches, received: matches && !options.isNot ? undefined : fromPage(driver, value) };
}

async function observe(
  locator: Locator,
  expression: string,
  options: Expectation,
  frame?: Frame,
): Promise<Observation> {
  if (frame && expression === "to.have.url") return onText(frame.url(), options);
  if (frame && expression === "to.have.title") return onText(document.title, options);
  if (READS_TEXT.test(expression)) locator.driver.host.readsText?.(locator);
  const elements = locator.elements();
  if (!elements.length && isBlank()) return { problem: "a blank page: the app did not render" };
  const { injected } = engine();
  const asked = { ...options, expression };
  if (/\.(count|array)$/.test(expression))
    return inspect(() => injected.expectArray(elements, asked));
  const element = onlyOne(elements, locator);
  if (!element) {
    const matches = IF_MISSING[expression];
    // A missing element passes only the plain forms, such as `toBeHidden` or `not.toBeVisible`.
    return matches === !options.isNot ? { matches } : { problem: "element(s) not found" };
  }
  if (expression === "to.have.property")
    return { ...onProperty(locator, element, options), element };
  if (expression === "to.have.css") {
    const value = exactValue(element, String(options.expressionArg), options.pseudo);
    return { ...onText(value, options), element };
  }
  return { ...(await inspect(() => injected.expectSingleElement(element, asked, true))), element };
}

const expectsAbsence = (expression: string, { isNot, expectedNumber }: Expectation): boolean =>
  !!isNot !== (!!IF_MISSING[expression] || (expression === "to.have.count" && !expectedNumber));

/** `frame` is given for an assertion on a page. */
export async function expectOn(
  locator: Locator,
  expression: string,
  given: Expectation,
  frame?: Frame,
): Promise<Outcome> {
  if (!KNOWN.test(expression)) unsupported(`The assertion ${expression}`);
  if (expression === "to.have.property") rejectGeometry(String(given.expressionArg));
  const { isNot = false, timeout = 0, signal, title = latestName } = given;
  const { driver } = locator;
  const options = { ...given, isNot };
  let last: Observation = { problem: "a navigation or a locator handler did not end in time" };
  let limit: Limit | undefined;
  try {
    if (expression === "to.match.aria") options.expectedValue = template(given.expectedValue);
    limit = new Limit(driver.host, title, timeout, signal);
    limit.runsHandlers = true;
    if (!frame && expectsAbsence(expression, options)) await driver.host.awaitAnswers?.();
    await driver.waitFor(title, frame ? "the page" : locator, { [LIMIT]: limit }, async () => {
      last = await observe(locator, expression, options, frame);
      if (last.matches === !isNot) return;
      if (last.element && !frame) limit?.note(`locator resolved to ${preview(last.element)}`);
      return new NotYet(last.problem ?? `unexpected value "${printed(last.received)}"`);
    });
    // A URL or title can match before the page's data has loaded, which the next step assumes.
    if (frame) await driver.host.awaitAnswers?.();
    return {
      matches: !isNot,
      received: expression === "to.match.aria" ? reported(last) : undefined,
    };
  } catch (thrown) {
    const error = asError(thrown);
    const timedOut = error instanceof TimeoutError;
    // Early Playwright versions can report an error only through the log.
    if (error instanceof UnsupportedError || (!timedOut && isBefore(56))) throw error;
    const isAborted = error.name === "AbortError";
    if (isAborted && !limit)
      last = { problem: `The assertion was aborted: ${asError(error.cause).message}` };
    else if (!timedOut && !isAborted) last = { problem: error.message };
    const subtitle = given.title && !frame ? ` ${locator.toString()}` : "";
    const log = limit && [
      `  - ${title}${subtitle}${timeout ? ` with timeout ${timeout}ms` : ""}`,
      ...limit.log,
    ];
    const errorMessage = last.problem && `Error: ${last.problem}`;
    const [value, received] = [last.received, reported(last)];
    return { matches: isNot, timedOut, log, errorMessage, value, received };
  }
}

function template(text: unknown): object {
  if (typeof text !== "string") return text as object;
  if (!text.trim() || text.includes('- none "Generating new baseline"'))
    unsupported("Writing an aria snapshot");
  return parseTemplate(text);
}

function printed(received: unknown): string {
  const value: unknown = Object(received).raw ?? received;
  return truncated((typeof value === "string" ? value : format(value)).replaceAll("\n", " "), 200);
}

/** Later Playwright versions wrap the value. Early versions print it in place of an error. */
function reported({ problem, received }: Observation): unknown {
  const value = problem ? (isBefore(56) ? "<element(s) not found>" : undefined) : received;
  return "_ariaSnapshotForExpect" in selectors().InjectedScript.prototype ? { value } : value;
}
