/**
 * The script that the project's own Playwright injects into a page, run on the emulator's DOM.
 * Selectors, roles, accessible names and aria snapshots therefore follow that version.
 */

import { existsSync, readFileSync } from "node:fs";
import vm from "node:vm";
import { unsupported } from "../base/errors";
import { inCore, requireFromCore } from "./playwright-core";
import type { TextPattern } from "./text";
import { xpathEngine } from "./xpath";

type ByText = (text: TextPattern, options?: { exact?: boolean }) => string;
type Describe = (element: Element, includeHidden: boolean) => string | { text: string };
type MatchTemplate = (element: Element, template: object) => { matches: unknown[] | boolean };

interface Injected {
  _engines: Map<string, object>;
  parseSelector(selector: string): object;
  querySelectorAll(selector: object, root: Node): Element[];
  previewNode(node: Node): string;
  /** Since 1.49. */
  ariaSnapshot?(element: Element, options: object): string;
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
  kAriaCheckedRoles: string[];
  getAriaRole(element: Element): string | null;
  getElementAccessibleName: Describe;
  getElementAccessibleDescription: Describe;
  getElementAccessibleErrorMessage: Describe;
  parseAriaSnapshot?(yaml: object, text: string): { fragment: object; errors: Error[] };
  matchesExpectAriaTemplate?: MatchTemplate;
  matchesAriaTree?: MatchTemplate;
}

const DOM_NAMES =
  /\b(?:(?:HTML|SVG)\w*Element|Element|Node|NodeFilter|Text|ShadowRoot|Document|getComputedStyle)\b/g;
const TOP_LEVEL = /^(?:function|var) (\w+)/gm;

/** The script is a string literal on one line: of a file of its own, or later of a bundle. */
function readScript(): string {
  const files = ["lib/generated/injectedScriptSource.js", "lib/coreBundle.js"].map(inCore);
  const file = files.find(existsSync);
  const text = file ? readFileSync(file, "utf8") : "";
  const middle = text.indexOf("InjectedScript = class");
  if (middle < 0) {
    const { version } = requireFromCore<{ version: string }>("package.json");
    unsupported(`Playwright ${version}`);
  }
  const line = text.slice(text.lastIndexOf("\n", middle), text.indexOf("\n", middle));
  return vm.runInThisContext(line.slice(line.search(/["']/)));
}

function compile(): (scope: object) => Names {
  // Early versions call a method that our plain styles lack.
  const script = readScript().replace(/\.getPropertyValue\("(content|display)"\)/g, ".$1");
  const parameters = ["window", "document", ...new Set(script.match(DOM_NAMES))];
  const names = Array.from(script.matchAll(TOP_LEVEL), ([, name]) => name);
  const run = vm.compileFunction(`${script}\nreturn { ${names} };`, ["module", ...parameters], {
    filename: "playwright-injected-script.js",
  });
  // Early versions build selectors outside the page.
  const builders = names.includes("getByRoleSelector")
    ? {}
    : requireFromCore<object>("lib/utils/isomorphic/locatorUtils.js");
  return (scope) => ({
    ...builders,
    ...run({}, ...parameters.map((name) => Reflect.get(scope, name))),
  });
}

let instantiate: ReturnType<typeof compile> | undefined;
let windowless: Names | undefined;
const engines = new WeakMap<Document, Names & { injected: Injected }>();

/** For what needs no page. A locator can be made before there is one. */
export function selectors(): Names {
  return (windowless ??= (instantiate ??= compile())({}));
}

function inject({ InjectedScript }: Names): Injected {
  class WithoutListeners extends InjectedScript {
    _setupGlobalListenersRemovalDetection(): void {}
    _setupHitTargetInterceptors(): void {}
  }
  const options = {
    isUnderTest: false,
    sdkLanguage: "javascript",
    testIdAttributeName: "data-testid",
    stableRafCount: 1,
    browserName: "chromium",
    // Only 1.52 has this one, where it is the default.
    ...(InjectedScript.length === 8 && { inputFileRoleTextbox: false }),
    customEngines: [],
  };
  // Early versions take the options one by one.
  const args = InjectedScript.length > 2 ? Object.values(options) : [options];
  const injected = new WithoutListeners(window, ...args);
  injected._engines.set("xpath", xpathEngine);
  return injected;
}

/** The engine of the current window. Use it inside `inspect`, which gives it styles and boxes. */
export function engine(): Names & { injected: Injected } {
  let known = engines.get(document);
  if (!known) {
    const names = (instantiate ??= compile())(window);
    engines.set(document, (known = { ...names, injected: inject(names) }));
  }
  return known;
}
