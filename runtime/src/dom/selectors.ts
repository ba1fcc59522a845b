/**
 * Matches CSS selectors. The DOM libraries' own matching is too slow for a cascade, knows no `:hover`,
 * and misreads quoted values, escapes and `:disabled`.
 */

import { compile, type Options } from "css-select";
import parseStrictly from "css-tree/parser";
import { AttributeAction, isTraversal, parse, type Selector, SelectorType } from "css-what";
import { domError, wrapMethod, type DomWindow } from "../base/patch";
import { childrenOf, isElement, lineage } from "../base/tree";
import { invalidateStyles, isInspecting } from "../css/computed-style";
import type { SelectorEngine } from "../css/selector";
import { cached } from "../css/style-invalidation";
import { library } from "./library";
import { OUR_STATES, STATES } from "./pseudo-classes";

type Test = (element: Element) => boolean;

/** The pseudo-classes that are left to css-select. */
const STRUCTURAL =
  /^((nth(-last)?|first|only)-(child|of-type)|last-of-type|scope|is|where|not|has)$/;
const NAMES_OUR_STATE = new RegExp(`(?<!\\\\):(${Object.keys(OUR_STATES).join("|")})(?![\\w-])`);
const STRINGS = /\\.|"(\\.|[^"])*"|'(\\.|[^'])*'/g;

const isShadowRoot = (node: Node): node is ShadowRoot =>
  node.nodeType === node.DOCUMENT_FRAGMENT_NODE && "host" in node;

/** The attributes that elements had before a batch of changes. */
export type Past = Map<Node, Map<string, string | null>>;
let past: Past | undefined;

function attributeOf(element: Element, name: string): string | null {
  const old = past?.get(element)?.get(name);
  return old !== undefined ? old : isElement(element) ? library.attributeOf(element, name) : null;
}

/** Runs `read` with selectors matching against the old attribute values. */
export function inThePast<T>(then: Past, read: () => T): T {
  past = then;
  invalidateStyles();
  try {
    return read();
  } finally {
    past = undefined;
    invalidateStyles();
  }
}

let isAskingLibrary = false;

function askingLibrary<T>(query: () => T): T {
  isAskingLibrary = true;
  try {
    return query();
  } finally {
    isAskingLibrary = false;
  }
}

function hostTest(name: string, list: Selector[][] | undefined): Test {
  const test = list ? compileSelector(list) : () => true;
  return (root) =>
    isShadowRoot(root) && (name === "host" ? [root.host] : lineage(root.host)).some(test);
}

/** `keepsResults` is for callers that have refreshed the styles. */
function compileSelector(list: Selector[][], scope?: Element, keepsResults = false): Test {
  const tests: Test[] = [];
  let hasHost = false;
  // css-select reads state from attributes, so each state pseudo-class is replaced with our own test.
  const withTests = (token: Selector): Selector => {
    const call = (test: Test): Selector => ({
      type: SelectorType.Pseudo,
      name: "ours",
      data: String(tests.push(test) - 1),
    });
    if (token.type === SelectorType.PseudoElement) return call(() => false);
    if (token.type !== SelectorType.Pseudo) return token;
    const { name, data } = token;
    const inner = Array.isArray(data) ? data : undefined;
    if (name.startsWith("host")) return ((hasHost = true), call(hostTest(name, inner)));
    if (name === "has" && keepsResults) return call(cached(compileSelector([[token]])));
    if (STRUCTURAL.test(name))
      return inner ? { ...token, data: inner.map((each) => each.map(withTests)) } : token;
    return call((element) => isElement(element) && !!STATES[name]?.(element, String(data)));
  };
  const tokens = list.map((each) => each.map(withTests));
  const options: Options<Node, Element> = {
    cacheResults: false,
    relativeSelector: false,
    // SVG attribute names are case-sensitive. An HTML element ignores their case by itself.
    lowerCaseAttributeNames: false,
    pseudos: { ours: (element, index) => tests[Number(index)](element) },
    adapter: {
      // Within its tree, a shadow root stands for the host.
      isTag: hasHost ? (node): node is Element => isElement(node) || isShadowRoot(node) : isElement,
      getAttributeValue: (element, name) => attributeOf(element, name) ?? undefined,
      hasAttrib: (element, name) => attributeOf(element, name) !== null,
      getName: (element) => element.localName?.toLowerCase(),
      getChildren: childrenOf,
      getParent: (node) => node.parentNode,
      getSiblings: (node) => (node.parentNode ? childrenOf(node.parentNode) : [node]),
      prevElementSibling: (node) => (node as Element).previousElementSibling ?? null,
      getText: (node) => node.textContent ?? "",
      removeSubsets: (nodes) => nodes,
    },
  };
  return compile(tokens, options, scope && [scope]);
}

export const selectorEngine: SelectorEngine = {
  compile(list) {
    try {
      return compileSelector(list, undefined, true);
    } catch {
      return () => false; // As in a browser, which drops the rule.
    }
  },
  isValid: (list) => list.every((tokens) => isStandard(tokens)),
  attributeOf,
};

/** css-what also accepts jQuery's extensions, but jQuery relies on an error for them. */
function isStandard(tokens: Selector[], isRelative = false): boolean {
  if (!tokens.length || isTraversal(tokens.at(-1)!) || (isTraversal(tokens[0]) && !isRelative))
    return false;
  return tokens.every((token) => {
    if (token.type === SelectorType.Attribute) return token.action !== AttributeAction.Not;
    if (token.type === SelectorType.PseudoElement) return !/^-(moz|ms|o)-/.test(token.name);
    if (token.type !== SelectorType.Pseudo) return token.type !== SelectorType.Parent;
    const { name, data } = token;
    if (/^(is|where)$/.test(name)) return true;
    const isKnown = STRUCTURAL.test(name) || name.startsWith("host") || Object.hasOwn(STATES, name);
    return (
      isKnown && (!Array.isArray(data) || data.every((each) => isStandard(each, name === "has")))
    );
  });
}

const parsed = new Map<string, { list: Selector[][]; test?: Test }>();
const MAX_CACHED = 5000;

function testFor(selector: string, scope: Node): Test {
  let known = parsed.get(selector);
  try {
    if (!known) {
      // A browser closes a bracket that is left open at the end.
      const closed = selector.replace(STRINGS, "").match(/\[[^\]]*$/) ? `${selector}]` : selector;
      parseStrictly(closed, { context: "selectorList" });
      const list = parse(closed);
      const hasBadId = /#-?\d/.test(selector.replace(STRINGS, "_"));
      if (hasBadId || !list.length || !list.every((each) => isStandard(each)))
        throw new SyntaxError();
      if (parsed.size > MAX_CACHED) parsed.clear();
      parsed.set(selector, (known = { list }));
    }
    const root = isElement(scope) ? scope : (scope as Document).documentElement;
    return selector.includes(":scope")
      ? compileSelector(known.list, root)
      : (known.test ??= compileSelector(known.list));
  } catch {
    throw domError(scope, "SyntaxError", `'${selector}' is not a valid selector.`);
  }
}

/** A document inherits its query methods from further up the prototype chain. */
function ownerOf(object: object, name: string): object {
  return Object.hasOwn(object, name) ? object : ownerOf(Object.getPrototypeOf(object), name);
}

function under(root: ParentNode): readonly Element[] {
  return library.descendants?.(root) ?? askingLibrary(() => [...root.querySelectorAll("*")]);
}

/** Whether we match this query ourselves. XML has other case rules, and css-select has no namespaces. */
function isOurs(node: Node, css: string): boolean {
  if (isInspecting() || NAMES_OUR_STATE.test(css)) return true;
  const { contentType } = node.ownerDocument ?? (node as Document);
  return (
    !!library.nodeList && contentType === "text/html" && !/\|(?!=)/.test(css.replace(STRINGS, ""))
  );
}

/** Replaces the DOM's query methods: always on our own jsdom, elsewhere only for the runtime or our pseudo-classes. */
export function installSelectors(window: DomWindow): void {
  const takeOver = <This extends Node>(
    owner: object,
    name: string,
    own: (self: This, test: Test) => unknown,
  ) =>
    wrapMethod(owner, name, (original) => {
      return function (this: This, given: unknown) {
        const css = String(given);
        return !isAskingLibrary && isOurs(this, css)
          ? own(this, testFor(css, this))
          : original.call(this, given);
      };
    });
  const element = window.Element.prototype;
  takeOver(element, "matches", (self: Element, test) => test(self));
  takeOver(element, "closest", (self: Element, test) => {
    let found: Element | null = self;
    while (found && !test(found)) found = found.parentElement;
    return found;
  });
  const others = [window.document, window.document.createDocumentFragment()];
  for (const owner of [element, ...others.map((each) => ownerOf(each, "querySelectorAll"))]) {
    takeOver(owner, "querySelector", (root: ParentNode, test) => under(root).find(test) ?? null);
    takeOver(owner, "querySelectorAll", (root: ParentNode, test) => {
      const found = under(root).filter(test);
      return isInspecting() ? found : (library.nodeList?.(root, found) ?? found);
    });
  }
}
