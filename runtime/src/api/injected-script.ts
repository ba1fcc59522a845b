/**
 * The script that the project's own Playwright injects into a page, run on the emulator's DOM.
 * Selectors, roles, accessible names and aria snapshots therefore follow that version.
 */

import vm from "node:vm";
import { unsupported } from "../base/errors";
import type { DomWindow } from "../base/patch";
import { isTag } from "../base/tree";
import { pageScript, requireFromCore } from "./playwright-core";
import type { TextPattern } from "./text";
import { xpathEngine } from "./xpath";

type ByText = (text: TextPattern, options?: { exact?: boolean }) => string;

export interface Selector {
  parts: { name: string; body: string | { parsed?: Selector }; source?: string }[];
  capture?: number;
}

export interface Verdict {
  matches: boolean;
  received?: unknown;
}

interface Injected {
  _engines: Map<string, object>;
  parseSelector(selector: string): Selector;
  querySelectorAll(selector: Selector, root: Node): Element[];
  strictModeViolationError(selector: Selector, matches: Element[]): Error;
  previewNode(node: Node): string;
  retarget(node: Node, behavior: "follow-label"): Element | null;
  /** Early Playwright versions return a boolean. */
  elementState(node: Node, state: string): Verdict | boolean | "error:notconnected";
  expectSingleElement(element: Element, options: object, isFrameVisible: true): Promise<Verdict>;
  expectArray(elements: Element[], options: object): Verdict;
  dispatchEvent(node: Node, type: string, init: unknown): void;
  // The members below were added in later Playwright versions.
  checkDeprecatedSelectorUsage?(selector: Selector, matches: Element[]): void;
  generateSelectorSimple?(element: Element): string;
  ariaSnapshot?(element: Element, options: object): string;
  ariaSnapshotJSON?(element: Element, options: object): { json: unknown };
}

/** The script's top-level names that are used here. An optional one is missing from some versions. */
interface Names {
  InjectedScript: new (...args: unknown[]) => Injected;
  asLocator(language: "javascript", selector: string): string;
  getByRoleSelector(role: string, options?: object): string;
  getByTestIdSelector(attribute: string, testId: TextPattern): string;
  getByAltTextSelector: ByText;
  getByLabelSelector: ByText;
  getByPlaceholderSelector: ByText;
  getByTextSelector: ByText;
  getByTitleSelector: ByText;
  ExpectedTextMatcher: new (expected: object) => { matches(text: string): boolean };
  deepEquals(a: unknown, b: unknown): boolean;
  parseAriaSnapshot?(yaml: object, text: string): { fragment: object; errors: Error[] };
}

/** Replaces a password in output. */
export const MASK = "***";

const DOM_NAMES =
  /\b(?:(?:HTML|SVG)\w*Element|Element|Node|NodeFilter|Text|ShadowRoot|Document|getComputedStyle|(?<=new )(?:\w*Event|Touch))\b/g;
const TOP_LEVEL = /^(?:function|var) (\w+)/gm;

function compile(): (scope: object, kept?: object) => Names {
  // Early Playwright versions call `getPropertyValue`, which our plain style objects lack.
  const script = pageScript("injectedScript").replace(
    /\.getPropertyValue\("(content|display)"\)/g,
    ".$1",
  );
  const parameters = ["window", "document", ...new Set(script.match(DOM_NAMES))];
  const names = Array.from(script.matchAll(TOP_LEVEL), ([, name]) => name);
  const run = vm.compileFunction(`${script}\nreturn { ${names} };`, ["module", ...parameters], {
    filename: "playwright-injected-script.js",
  });
  // Early Playwright versions build selectors outside the page.
  const builders = names.includes("getByRoleSelector")
    ? {}
    : requireFromCore<object>("lib/utils/isomorphic/locatorUtils.js");
  const lacking = (name: string): unknown =>
    function () {
      unsupported(name);
    };
  return (scope, kept = {}) => ({
    ...builders,
    ...run(
      {},
      ...parameters.map(
        (name) => Reflect.get(kept, name) ?? Reflect.get(scope, name) ?? lacking(name),
      ),
    ),
  });
}

let instantiate: ReturnType<typeof compile> | undefined;
let windowless: Names | undefined;
const classes = new WeakMap<Document, object>();
const engines = new WeakMap<Document, Names & { injected: Injected }>();

/** The script's functions that need no page, since a locator can be created before any page exists. */
export function selectors(): Names {
  return (windowless ??= (instantiate ??= compile())({}));
}

function inject({ InjectedScript }: Names): Injected {
  class Adapted extends InjectedScript {
    _setupGlobalListenersRemovalDetection(): void {}
    _setupHitTargetInterceptors(): void {}
    override previewNode(node: Node): string {
      const field = node as Element;
      if (!isTag(field, "input") || field.type !== "password") return super.previewNode(node);
      // React copies a field's value to its attribute.
      const copy = field.cloneNode() as Element;
      if (copy.getAttribute("value")) copy.setAttribute("value", MASK);
      return super.previewNode(copy);
    }
  }
  const options = {
    isUnderTest: false,
    sdkLanguage: "javascript",
    testIdAttributeName: "data-testid",
    stableRafCount: 1,
    browserName: "chromium",
    // Only Playwright 1.52 takes this option. False is its default.
    ...(InjectedScript.length === 8 && { inputFileRoleTextbox: false }),
    customEngines: [],
  };
  // Early Playwright versions take the options as positional arguments.
  const args = InjectedScript.length > 2 ? Object.values(options) : [options];
  const injected = new Adapted(window, ...args);
  injected._engines.set("xpath", xpathEngine);
  return injected;
}

/** Saves the globals that an app may replace, like Playwright's isolated world. Call it before the app runs. */
export function keepClasses(window: DomWindow): void {
  const { Node, Element, Text, Document, Event } = window;
  classes.set(window.document, { Node, Element, Text, Document, Event });
}

/** The engine of the current window. Use it inside `inspect`, which gives it styles and boxes. */
export function engine(): Names & { injected: Injected } {
  let known = engines.get(document);
  if (!known) {
    const names = (instantiate ??= compile())(window, classes.get(document));
    engines.set(document, (known = { ...names, injected: inject(names) }));
  }
  return known;
}
