/** Finds the elements that a Playwright selector matches. */

import { unsupported } from "../base/errors";
import { currentRun } from "../base/running";
import { isTag } from "../base/tree";
import { domVersion, inspect } from "../css/computed-style";
import { engine, selectors } from "./injected-script";
import { prepareWindow } from "./window";

/** Stands for a password. */
export const MASK = "***";

/** In a parsed selector, where the same word in a text would have its quotes escaped. */
const BY_POSITION = /"name":"(left-of|right-of|above|below|near)"/;
/** State that changes without a mutation. */
const UNOBSERVED_STATE = /checked|selected|valid|indeterminate|placeholder-shown/;

/** A wait repeats one query, which need not be run again while the DOM stands still. */
let lastMiss: { selector: string; version: object } | undefined;

export function queryAll(selector: string): Element[] {
  prepareWindow(window);
  const run = currentRun();
  if (run) run.lastSelector = selector;
  return inspect(() => {
    const version = domVersion();
    if (lastMiss?.selector === selector && lastMiss.version === version) return [];
    const found = select(selector);
    lastMiss = found.length || UNOBSERVED_STATE.test(selector) ? undefined : { selector, version };
    return found;
  });
}

function select(selector: string): Element[] {
  const { injected } = engine();
  const parsed = injected.parseSelector(selector);
  if (BY_POSITION.test(JSON.stringify(parsed))) unsupported(`The layout selector ${selector}`);
  return injected.querySelectorAll(parsed, document);
}

/** The selector as the locator call that makes it. */
export function describeSelector(selector: string): string {
  try {
    return selectors().asLocator("javascript", selector);
  } catch {
    return `locator(${JSON.stringify(selector)})`;
  }
}

export function preview(element: Element): string {
  if (!isTag(element, "input") || element.type !== "password")
    return engine().injected.previewNode(element);
  // React copies a field's value to its attribute.
  const copy = element.cloneNode() as Element;
  if (copy.getAttribute("value")) copy.setAttribute("value", MASK);
  return engine().injected.previewNode(copy);
}

/** The only match, if any. More than one is an error. */
export function onlyOne(elements: Element[], locator: { toString(): string }): Element | undefined {
  if (elements.length <= 1) return elements[0];
  const lines = elements
    .slice(0, 10)
    .map((element, index) => `    ${index + 1}) ${preview(element)}`);
  throw new Error(
    `strict mode violation: ${locator.toString()} resolved to ${elements.length} elements:\n${lines.join("\n")}`,
  );
}
