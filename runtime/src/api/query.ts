/** Finds the elements that a Playwright selector matches. */

import { unsupported } from "../base/errors";
import { currentRun } from "../base/current-run";
import { domVersion, inspect } from "../css/computed-style";
import { isVisible } from "../css/visibility";
import type { Driver } from "./driver";
import { engine, selectors, type Selector } from "./injected-script";
import { prepareWindow } from "./window";

export const ENTER_FRAME = "internal:control=enter-frame";

/** What the test has configured through Playwright's `selectors`. */
export const registry = {
  testIdAttribute: undefined as string | undefined,
  engines: (): { name: string; source: string }[] => [],
};

export interface Search {
  driver?: Driver;
  /** The root of the search. The default is the document. */
  scope?: Node;
  onlyVisible?: boolean;
}

/** Matches a parsed selector's JSON, in which the same words inside a text would have escaped quotes. */
const BY_POSITION = /"name":"(left-of|right-of|above|below|near)"/;
const CONTROL = /"name":"internal:control","body":"(?!return-empty)([\w-]+)"/;
/** State that changes without a mutation. */
const UNOBSERVED_STATE = /checked|selected|valid|indeterminate|placeholder-shown|aria-ref/;
const VISIBLE = { name: "visible", body: "true", source: "true" };

/** The last query without a match. A retry skips the query while the DOM is unchanged. */
let lastMiss: { selector: string; version: object } | undefined;
const drivers = new WeakMap<Document, Driver>();

/** The driver of the frame in which a query has found this node. */
export function driverOf(node: Node): Driver | undefined {
  return drivers.get(node.ownerDocument ?? (node as Document));
}

/** Leaves the DOM globals pointing at the frame in which the selector ends. */
export function queryAll(selector: string, search: Search = {}): Element[] {
  if (typeof selector !== "string")
    throw new Error(`selector: expected string, got ${typeof selector}`);
  enter(search.driver);
  const run = currentRun();
  if (run) run.lastSelector = selector;
  const version = inspect(domVersion);
  const isPlain = !search.scope && !search.onlyVisible && !registry.engines().length;
  if (isPlain && lastMiss?.selector === selector && lastMiss.version === version) return [];
  const parsed = engine().injected.parseSelector(selector);
  const found = select(search.onlyVisible ? visibleOnly(parsed, true) : parsed, search);
  const isStable = isPlain && !UNOBSERVED_STATE.test(selector) && !selector.includes(ENTER_FRAME);
  lastMiss = isStable && !found.length ? { selector, version } : undefined;
  return found;
}

function enter(driver: Driver | undefined): void {
  driver?.activate();
  prepareWindow(window);
  if (driver) drivers.set(document, driver);
  for (const { name, source } of registry.engines()) {
    const { _engines } = engine().injected;
    if (!_engines.has(name)) _engines.set(name, driver?.host.evaluate?.(`(${source})`) as object);
  }
}

/** `locateOnlyVisible`: matches only visible elements, unless the selector has its own visibility filter. */
function visibleOnly({ parts: given, capture }: Selector, isOutermost: boolean): Selector {
  if (capture !== undefined) unsupported("A selector with a capture, under locateOnlyVisible,");
  const parts: Selector["parts"] = [];
  const restrict = (): void => {
    const filter = parts.filter(({ name }) => !/^(nth|internal:describe)$/.test(name)).at(-1);
    if (filter && filter.name !== "visible") parts.push(VISIBLE);
  };
  for (const part of given) {
    if (part.name === "nth") restrict();
    const body = Object(part.body);
    const parsed = body.parsed && visibleOnly(body.parsed, false);
    parts.push(parsed ? { ...part, body: { ...body, parsed } } : part);
  }
  if (isOutermost) restrict();
  return { parts };
}

function select({ parts, capture }: Selector, { driver, scope }: Search): Element[] {
  const at = parts.findIndex(
    ({ name, body }) => name === "internal:control" && body === "enter-frame",
  );
  if (at < 0) return selectHere({ parts, capture }, scope ?? document);
  if (!driver?.host.frameIn) unsupported("A locator in a frame");
  if (capture !== undefined && capture < at)
    throw new Error("Can not capture the selector before diving into the frame.");
  if (!at || at === parts.length - 1)
    throw new Error(`Selector cannot ${at ? "end" : "start"} with entering frame`);
  const outer = { parts: parts.slice(0, at) };
  const [iframe, ...others] = selectHere(outer, scope ?? document);
  if (others.length) throw ambiguity(outer, [iframe, ...others]);
  if (iframe && !/^i?frame$/.test(iframe.localName))
    throw new Error(`Selector resolved to ${preview(iframe)}, <iframe> was expected`);
  const inner = iframe && driver.host.frameIn(iframe);
  if (!inner) return [];
  const isShown = isVisible(iframe);
  enter(inner);
  const rest = { parts: parts.slice(at + 1), capture: capture && capture - at - 1 };
  const found = select(rest, { driver: inner });
  // A frame's own styles do not show that the parent page hides the frame.
  return found.length && !isShown ? unsupported("A locator in a hidden frame") : found;
}

function selectHere(selector: Selector, root: Node): Element[] {
  const text = JSON.stringify(selector);
  const [position, control] = [BY_POSITION.exec(text), CONTROL.exec(text)];
  if (position) unsupported(`The layout selector :${position[1]}()`);
  if (control) unsupported(`A locator with ${control[1]} in this place`);
  const { injected } = engine();
  return inspect(() => {
    const found = injected.querySelectorAll(selector, root);
    injected.checkDeprecatedSelectorUsage?.(selector, found);
    return found;
  });
}

/** Formats a selector as the locator call that creates it. */
export function describeSelector(selector: string): string {
  try {
    return selectors().asLocator("javascript", selector);
  } catch {
    return `locator(${JSON.stringify(selector)})`;
  }
}

export function preview(node: Node): string {
  return engine().injected.previewNode(node);
}

function ambiguity(selector: Selector, matches: Element[]): Error {
  return inspect(() => engine().injected.strictModeViolationError(selector, matches));
}

/** The only match, if any. For a strict locator, more than one is an error. */
export function onlyOne(
  elements: Element[],
  { selector, isStrict }: { selector: string; isStrict: boolean },
): Element | undefined {
  if (elements.length <= 1 || !isStrict) return elements[0];
  throw ambiguity(engine().injected.parseSelector(selector), elements);
}
