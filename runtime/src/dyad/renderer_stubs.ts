/** The window's stubs. Each renders a placeholder, which may be on the page, but which a test may not query. */

import type { Host } from "../vitest/index";
import type { StandIn } from "./bundle";
import { reportStub, type Stub } from "./stubs";

const MARK = "data-migrated-stub";
const GLOBALS: Record<string, Stub> = { monaco: "monaco", posthog: "telemetry" };
const QUOTED = /"((?:[^"\\]|\\.)*)"|'([^']*)'/g;
const CLASS_NAME = /\.-?[_a-z]|\[class\b/i;

/** A placeholder contains the same text and input as the real component, so that a query finds them. */
export const RENDERER_STUBS: StandIn[] = [
  {
    module: "posthog-js(/react)?",
    source: `const members = { init: () => client, people: { set() {} } };
      const client = new Proxy(members, { get: (_, name) => members[name] ?? (() => {}) });
      export default client;
      export const usePostHog = () => client;
      export const PostHogProvider = ({ children }) => children;`,
  },
  {
    module: "@monaco-editor/react",
    source: `import { createElement as h } from "react";
      export const Editor = ({ value, defaultValue, original, modified }) =>
        h("div", { "${MARK}": "monaco", className: "monaco-editor", role: "code" },
          h("textarea", { "aria-label": "Editor content" }), value ?? defaultValue, original, modified);
      export { Editor as default, Editor as DiffEditor };
      export const loader = { init: () => new Promise(() => {}), config() {} };`,
  },
  {
    module: "@xterm/.*",
    source: `const inert = (members) =>
        new Proxy(members, { get: (_, name) => members[name] ?? (() => ({ dispose() {} })) });
      function Terminal() {
        const screen = document.createElement("div");
        screen.innerHTML = '<textarea aria-label="Terminal input"></textarea>';
        screen.className = "xterm";
        screen.setAttribute("${MARK}", "terminal");
        return inert({ cols: 80, rows: 24, options: {}, unicode: {}, getSelection: () => "",
          open: (parent) => parent.append(screen),
          write: (text, done) => (screen.append(text), done?.()),
          dispose: () => screen.remove() });
      }
      function Addon() { return inert({}); }
      module.exports = Object.create(new Proxy({}, {
        get: (_, name) => (name === "Terminal" ? Terminal : /Addon$/.test(name) ? Addon : undefined),
      }));`,
  },
  {
    module: "react-konva",
    source: `const { createElement: h } = require("react");
      const Stage = () => h("div", { "${MARK}": "canvas", className: "konvajs-content" }, h("canvas"));
      module.exports = Object.create(new Proxy({}, {
        get: (_, name) => (name === "Stage" ? Stage : /^[A-Z]/.test(name) ? () => null : undefined),
      }));`,
  },
];

function stubOf(element: Element | null | undefined): Stub | undefined {
  if (element?.localName === "iframe") return "app-preview";
  return (element?.closest(`[${MARK}]`)?.getAttribute(MARK) ?? undefined) as Stub | undefined;
}

const mountedIn = (root: ParentNode) => stubOf(root.querySelector(`[${MARK}]`));

/** The globals that the real libraries would define. */
export function watchGlobals(window: object): void {
  for (const [name, stub] of Object.entries(GLOBALS)) {
    const get = () => void reportStub(stub, `it reads window.${name}`);
    Object.defineProperty(window, name, { get, configurable: true });
  }
}

export interface StubWatch extends Required<Pick<Host, "queried" | "readsText">> {
  evaluates(source: string): void;
  /** Call when the test has made its last check. */
  finish(): void;
}

/**
 * `names` has the test ids and texts that only stubbed components render, which `migrate --verify`
 * reads from the checkout. One that ends in `*` is the start of a computed test id.
 */
export function watchStubs(
  names: Record<string, Stub> = JSON.parse(process.env.MIGRATE_STUBBED_NAMES ?? "{}"),
): StubWatch {
  const starts = Object.keys(names).filter((name) => name.endsWith("*"));
  /** A class without a match may be one that the real library renders, unless it appears later. */
  const missed = new Map<string, Stub>();

  function renderedBy(text: string): Stub | undefined {
    const word = text.toLowerCase();
    const name = starts.find((start) => word.startsWith(start.slice(0, -1))) ?? word;
    return Object.hasOwn(names, name) ? names[name] : undefined;
  }

  /** For an element that was found by its role, or by a text that other components have too. */
  const ownerOf = (element: Element) =>
    renderedBy(element.closest("[data-testid]")?.getAttribute("data-testid") ?? "");

  function checkNames(selector: string): void {
    for (const [, double, single] of selector.matchAll(QUOTED)) {
      const stub = renderedBy(double ?? single);
      if (stub) throw reportStub(stub, `it looks for "${double ?? single}"`);
    }
  }

  return {
    queried(locator, elements) {
      // `has:` and chained locators are nested as JSON.
      checkNames(locator.selector.replace(/internal:[\w-]+="(?=internal:)|\\+(?=")/g, ""));
      const found = elements.map((each) => stubOf(each) ?? ownerOf(each)).find(Boolean);
      if (found) throw reportStub(found, `${locator.toString()} finds it`);
      if (!CLASS_NAME.test(locator.selector.replace(QUOTED, ""))) return;
      const mounted = elements.length ? undefined : mountedIn(document);
      if (mounted) missed.set(locator.toString(), mounted);
      else if (elements.length) missed.delete(locator.toString());
    },
    readsText(locator) {
      const inside = locator.elements().map(mountedIn).find(Boolean);
      if (inside) throw reportStub(inside, `it reads ${locator.toString()}, which holds it`);
    },
    evaluates(source) {
      const mounted = /\bdocument\b/.test(source) && mountedIn(document);
      if (mounted) throw reportStub(mounted, "its script reads the document, which holds it");
    },
    finish() {
      for (const [locator, stub] of missed) reportStub(stub, `${locator} may be a part of it`);
    },
  };
}
