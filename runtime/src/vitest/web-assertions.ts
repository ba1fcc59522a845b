/** The web-first matchers: each names one of the checks that Playwright's injected script makes. */

import { inspect as show } from "node:util";
import type { Timeout } from "../api/driver";
import type { Expectation } from "../api/expectation";
import { Locator } from "../api/locator";
import { aroundDifference } from "../api/truncation";
import { Page } from "../api/page";
import { isBefore } from "../api/playwright-core";
import { isRegExp, type TextPattern } from "../api/text";
import { resolveUrl, urlMatches, type UrlPattern } from "../api/urls";
import type { Claim } from "../matchers/values";

export interface Assertion extends Claim {
  isNot: boolean;
  timeout: number;
}

interface Check extends Expectation {
  expression: string;
  /** What a failure prints. */
  expected: unknown;
}

type Patterns = TextPattern | TextPattern[];
type Options = Timeout & Record<string, boolean | undefined>;

function inState(state: string, options?: Timeout): Check {
  return { ...options, expression: `to.be.${state}`, expected: state };
}

/** For assertions such as `toBeVisible({ visible: false })`, where the option selects the opposite state. */
const either = (state: string, opposite: string) => (options?: Options) =>
  inState(options?.[state] === false ? opposite : state, options);

function onText(expression: string, rules: object = {}, listExpression?: string) {
  return (expected: Patterns, options?: Options): Check => {
    const expectedText = [expected].flat().map((item) => {
      if (typeof item !== "string" && !isRegExp(item))
        throw new Error(
          `expected value must be a string or regular expression, not ${String(item)}`,
        );
      const text = isRegExp(item)
        ? { regexSource: item.source, regexFlags: item.flags }
        : { string: item };
      return { ...text, ...rules, ignoreCase: options?.ignoreCase };
    });
    const isList = Array.isArray(expected) && expression !== "to.have.values";
    if (isList && !listExpression)
      throw new Error("expected value must be a string or regular expression");
    return {
      ...options,
      expression: isList ? listExpression! : expression,
      expected,
      expectedText,
    };
  };
}

const SPACED = { normalizeWhiteSpace: true };

export const locatorMatchers = {
  toBeVisible: either("visible", "hidden"),
  toBeAttached: either("attached", "detached"),
  toBeEnabled: either("enabled", "disabled"),
  toBeEditable: either("editable", "readonly"),
  toBeHidden: (options?: Timeout) => inState("hidden", options),
  toBeDisabled: (options?: Timeout) => inState("disabled", options),
  toBeEmpty: (options?: Timeout) => inState("empty", options),
  toBeFocused: (options?: Timeout) => inState("focused", options),
  toBeChecked(options: Options = {}): Check {
    const check = either("checked", "unchecked")(options);
    if (isBefore(50)) return check;
    const expected = options.indeterminate ? "indeterminate" : check.expected;
    return { ...check, expression: "to.be.checked", expected, expectedValue: options };
  },
  toHaveText: onText("to.have.text", SPACED, "to.have.text.array"),
  toContainText: onText(
    "to.have.text",
    { ...SPACED, matchSubstring: true },
    "to.contain.text.array",
  ),
  toHaveValue: onText("to.have.value"),
  toHaveValues: onText("to.have.values"),
  toHaveId: onText("to.have.id"),
  toHaveRole: onText("to.have.role"),
  toHaveClass: onText("to.have.class", {}, "to.have.class.array"),
  toContainClass: onText("to.contain.class", {}, "to.contain.class.array"),
  toHaveAccessibleName: onText("to.have.accessible.name", SPACED),
  toHaveAccessibleDescription: onText("to.have.accessible.description", SPACED),
  toHaveAccessibleErrorMessage: onText("to.have.accessible.error.message", SPACED),
  toHaveAttribute(
    expressionArg: string,
    expected?: TextPattern | Timeout,
    options?: Options,
  ): Check {
    if (typeof expected === "string" || isRegExp(expected))
      return { ...onText("to.have.attribute.value")(expected, options), expressionArg };
    const expression = "to.have.attribute";
    return { ...(options ?? expected), expression, expressionArg, expected: "attribute present" };
  },
  toHaveJSProperty: (expressionArg: string, expected: unknown, options?: Timeout): Check => {
    const expression = "to.have.property";
    return { ...options, expression, expressionArg, expected, expectedValue: expected };
  },
  toHaveCount: (expected: number, options?: Timeout): Check => {
    return { ...options, expression: "to.have.count", expected, expectedNumber: expected };
  },
  toMatchAriaSnapshot: (expected: string, options?: Timeout): Check => {
    return { ...options, expression: "to.match.aria", expected, expectedValue: expected };
  },
};

export const pageMatchers = {
  toHaveTitle: onText("to.have.title", SPACED),
  toHaveURL: onText("to.have.url"),
};

export function isWebMatcher(name: string): boolean {
  return Object.hasOwn(locatorMatchers, name) || Object.hasOwn(pageMatchers, name);
}

function printed(value: unknown): string {
  if (typeof value !== "string") return show(value);
  return value.includes("\n") ? `\n${value}` : JSON.stringify(value);
}

async function assertUrlFits(page: Page, { args, isNot, timeout }: Assertion): Promise<void> {
  const [fits, { ignoreCase, ...options } = {} as Options] = args as [UrlPattern, Options?];
  const holds = ({ href }: URL): boolean =>
    urlMatches(undefined, ignoreCase ? href.toLowerCase() : href, fits) !== isNot;
  await page.waitForURL(holds, { timeout, ...options });
}

export async function assertOnWeb(subject: unknown, assertion: Assertion): Promise<void> {
  const { name, isNot, message } = assertion;
  const [first, ...rest] = assertion.args;
  const isOnPage =
    name in pageMatchers || (name === "toMatchAriaSnapshot" && subject instanceof Page);
  const Subject = isOnPage ? Page : Locator;
  if (!(subject instanceof Subject))
    throw new Error(`${name} can be only used with ${Subject.name} object`);
  const isUrl = name === "toHaveURL";
  if (isUrl && typeof first === "function") return assertUrlFits(subject as Page, assertion);
  const { baseURL } = subject.driver.options;
  const given = isUrl && typeof first === "string" ? resolveUrl(baseURL, first) : first;
  const check: Check = Reflect.get({ ...locatorMatchers, ...pageMatchers }, name)(given, ...rest);
  const timeout = check.timeout ?? assertion.timeout;
  const title = `expect(${isOnPage ? "page" : "locator"}).${isNot ? "not." : ""}${name}()`;
  const outcome = await subject._expect(check.expression, { ...check, isNot, timeout, title });
  if (outcome.matches !== isNot) return;
  const { errorMessage, timedOut, value } = outcome;
  if (!timedOut) throw new Error(errorMessage?.replace("Error: ", ""));
  const seen = errorMessage ? "<element(s) not found>" : (Object(value).raw ?? value);
  const [expected, received] = aroundDifference(check.expected, seen);
  const lines = [
    ...(message ? [message, ""] : []),
    `${title} failed`,
    "",
    ...(isOnPage ? [] : [`Locator: ${subject.toString()}`]),
    `Expected: ${isNot ? "not " : ""}${printed(expected)}`,
    `Received: ${printed(received)}`,
    `Timeout: ${timeout}ms`,
  ];
  throw new Error(lines.join("\n"));
}
