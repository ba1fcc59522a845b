/** The web-first matchers: each turns its arguments into a check that is repeated until it holds. */

import { isDeepStrictEqual } from "node:util";
import { isTag } from "../base/tree";
import { innerText } from "../css/inner-text";
import { isVisible } from "../css/visibility";
import { focusedElement } from "../dom/focus";
import { accessibleText, ariaSnapshot, getAriaRole, matchesTemplate, parseTemplate } from "./aria";
import type { Timeout } from "./driver";
import {
  controlOf,
  inputValue,
  isChecked,
  isEditable,
  isEnabled,
  isIndeterminate,
} from "./element-state";
import { rejectGeometry } from "./evaluate";
import type { Locator } from "./locator";
import type { Page } from "./page";
import { onlyOne } from "./query";
import {
  fullText,
  isRegExp,
  matchesText,
  normalizeSpace,
  type TextPattern,
  type TextRules,
} from "./text";
import { resolveUrl, urlMatches, type UrlPattern } from "./urls";

/** `holds` is undefined when the element is missing, which fails with or without `not`. */
export interface Observation {
  holds: boolean | undefined;
  received: unknown;
}

export interface Check<Subject> {
  expected: unknown;
  timeout: number | undefined;
  observe(subject: Subject): Observation;
}

type Patterns = TextPattern | TextPattern[];
type Flags = Timeout & Record<string, boolean | undefined>;
interface TextOptions extends Timeout {
  ignoreCase?: boolean;
  useInnerText?: boolean;
}

function onElement(
  expected: unknown,
  { timeout }: Timeout = {},
  observe: (element: Element) => Observation,
  holdsIfMissing?: boolean,
): Check<Locator> {
  return {
    expected,
    timeout,
    observe(locator) {
      const element = onlyOne(locator.elements(), locator);
      return element
        ? observe(element)
        : { holds: holdsIfMissing, received: "<element(s) not found>" };
    },
  };
}

/** `words` name the two states, as in "visible/hidden". */
function inState(
  words: string,
  read: (element: Element) => boolean,
  wanted: boolean,
  options?: Timeout,
  holdsIfMissing?: boolean,
): Check<Locator> {
  const word = (state: boolean): string => words.split("/")[state ? 0 : 1];
  const observe = (element: Element): Observation => {
    const state = read(element);
    return { holds: state === wanted, received: word(state) };
  };
  return onElement(word(wanted), options, observe, holdsIfMissing);
}

function requirePatterns(expected: unknown): void {
  if ([expected].flat().every((item) => typeof item === "string" || isRegExp(item))) return;
  throw new Error(`expected value must be a string or regular expression, not ${String(expected)}`);
}

/** Compares one element's text, or that of all elements in order with a list. */
function onText(
  expected: Patterns,
  options: TextOptions = {},
  read: (element: Element) => string | null,
  rules: TextRules = {},
  compare = (text: string, pattern: TextPattern) =>
    matchesText(text, pattern, { ...rules, ignoreCase: options.ignoreCase }),
): Check<Locator> {
  requirePatterns(expected);
  if (!Array.isArray(expected)) {
    return onElement(expected, options, (element) => {
      const received = read(element);
      return { received, holds: received !== null && compare(received, expected) };
    });
  }
  return {
    expected,
    timeout: options.timeout,
    observe(locator) {
      const received = locator.elements().map((element) => read(element) ?? "");
      let found = 0;
      for (const text of received)
        if (found < expected.length && compare(text, expected[found])) found++;
      return {
        received,
        holds: found === expected.length && (!!rules.substring || found === received.length),
      };
    },
  };
}

const textReader = (options?: TextOptions) => (options?.useInnerText ? innerText : fullText);
const classOf = (element: Element): string => element.getAttribute("class") ?? "";

function accessible(kind: Parameters<typeof accessibleText>[1]) {
  return (expected: TextPattern, options?: TextOptions) =>
    onText(expected, options, (element) => accessibleText(element, kind), {
      normalize: true,
    });
}

function isEmpty(element: Element): boolean {
  return !(isTag(element, "input") || isTag(element, "textarea")
    ? element.value
    : element.textContent?.trim());
}

export const locatorMatchers = {
  toBeVisible: (options?: Flags) =>
    inState(
      "visible/hidden",
      isVisible,
      options?.visible ?? true,
      options,
      options?.visible === false,
    ),
  toBeHidden: (options?: Timeout) => inState("visible/hidden", isVisible, false, options, true),
  toBeAttached: (options?: Flags) =>
    inState(
      "attached/detached",
      () => true,
      options?.attached ?? true,
      options,
      options?.attached === false,
    ),
  toBeEnabled: (options?: Flags) =>
    inState("enabled/disabled", isEnabled, options?.enabled ?? true, options),
  toBeDisabled: (options?: Timeout) => inState("enabled/disabled", isEnabled, false, options),
  toBeEditable: (options?: Flags) =>
    inState("editable/readOnly", isEditable, options?.editable ?? true, options),
  toBeEmpty: (options?: Timeout) => inState("empty/not empty", isEmpty, true, options),
  toBeFocused: (options?: Timeout) =>
    inState("focused/inactive", (element) => element === focusedElement(), true, options),
  toBeChecked: (options?: Flags) =>
    options?.indeterminate
      ? inState("indeterminate/determinate", isIndeterminate, true, options)
      : inState("checked/unchecked", isChecked, options?.checked ?? true, options),

  toHaveText: (expected: Patterns, options?: TextOptions) =>
    onText(expected, options, textReader(options), { normalize: true }),
  toContainText: (expected: Patterns, options?: TextOptions) =>
    onText(expected, options, textReader(options), { normalize: true, substring: true }),
  toHaveValue: (expected: TextPattern, options?: Timeout) => onText(expected, options, inputValue),
  toHaveId: (expected: TextPattern, options?: Timeout) =>
    onText(expected, options, (element) => element.id),
  toHaveRole: (expected: string, options?: Timeout) =>
    onText(expected, options, (element) => getAriaRole(element) ?? ""),
  toHaveClass: (expected: Patterns, options?: Timeout) => onText(expected, options, classOf),
  toContainClass(expected: string | string[], options?: Timeout) {
    if ([expected].flat().some(isRegExp)) throw new Error("toContainClass does not take a RegExp");
    const names = (text: TextPattern): string[] => String(text).split(/\s+/).filter(Boolean);
    return onText(expected, options, classOf, {}, (text, wanted) =>
      names(wanted).every((name) => names(text).includes(name)),
    );
  },
  toHaveAccessibleName: accessible("Name"),
  toHaveAccessibleDescription: accessible("Description"),
  toHaveAccessibleErrorMessage: accessible("ErrorMessage"),

  toHaveAttribute(name: string, expected?: TextPattern | Timeout, options?: TextOptions) {
    if (expected === undefined || (typeof expected === "object" && !isRegExp(expected))) {
      return inState(
        `has ${name}/lacks ${name}`,
        (element) => element.hasAttribute(name),
        true,
        options ?? expected,
      );
    }
    return onText(expected, options, (element) => element.getAttribute(name));
  },
  toHaveValues: (expected: TextPattern[], options?: Timeout) =>
    onElement(expected, options, (element) => {
      const select = controlOf(element);
      if (!isTag(select, "select") || !select.multiple) {
        throw new Error("Not a select element with a multiple attribute");
      }
      const received = [...select.options]
        .filter((option) => option.selected)
        .map((option) => option.value);
      const holds =
        received.length === expected.length &&
        received.every((v, i) => matchesText(v, expected[i]));
      return { received, holds };
    }),
  toHaveJSProperty(name: string, expected: unknown, options?: Timeout) {
    rejectGeometry(name);
    return onElement(expected, options, (element) => {
      const received = name.split(".").reduce<unknown>((owner, key) => Object(owner)[key], element);
      // Cloning brings plain data from the page's realm into this one.
      const isData = typeof received === "object" && !(received instanceof window.Node);
      return {
        received,
        holds: isDeepStrictEqual(isData ? structuredClone(received) : received, expected),
      };
    });
  },
  toHaveCount: (expected: number, options?: Timeout): Check<Locator> => ({
    expected,
    timeout: options?.timeout,
    observe(locator) {
      const received = locator.elements().length;
      return { received, holds: received === expected };
    },
  }),
  toMatchAriaSnapshot(expected: string, options?: Timeout) {
    const template = parseTemplate(expected);
    return onElement(expected, options, (element) => ({
      holds: matchesTemplate(element, template),
      get received() {
        return ariaSnapshot(element);
      },
    }));
  },
};

export const pageMatchers = {
  toHaveTitle: (expected: TextPattern, options?: Timeout): Check<Page> => ({
    expected,
    timeout: options?.timeout,
    observe() {
      const received = normalizeSpace(document.title);
      return { received, holds: matchesText(received, expected, { normalize: true }) };
    },
  }),
  toHaveURL: (expected: UrlPattern, { timeout, ignoreCase }: TextOptions = {}): Check<Page> => ({
    expected,
    timeout,
    observe(page) {
      const received = page.url();
      const { baseURL } = page.driver.options;
      if (typeof expected === "function") {
        return {
          received,
          holds: urlMatches(baseURL, ignoreCase ? received.toLowerCase() : received, expected),
        };
      }
      const pattern = typeof expected === "string" ? resolveUrl(baseURL, expected) : expected;
      return { received, holds: matchesText(received, pattern, { ignoreCase }) };
    },
  }),
};
