/** The few private parts of the DOM libraries that nothing public can stand in for. */

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

/** How jsdom links each of its objects with the one behind it. */
export interface JsdomInternals {
  implForWrapper(wrapper: object): object;
  wrapperForImpl(impl: object): Element;
}

// In versions 31, 28 to 30, and those before.
const JSDOM_FILES = [
  "generated/idl/webidl2js-internals.js",
  "generated/idl/utils.js",
  "jsdom/living/generated/utils.js",
];
let jsdom: JsdomInternals | undefined;

/** For a jsdom that is not the project's. */
export function useJsdomInternals(internals: JsdomInternals): void {
  jsdom = internals;
}

export function jsdomInternals(): JsdomInternals {
  if (jsdom) return jsdom;
  const fromHere = createRequire(import.meta.url);
  const file = JSDOM_FILES.map((each) => path.join(fromHere.resolve("jsdom"), "..", each)).find(
    existsSync,
  );
  if (!file) throw new Error("This jsdom is too new; use happy-dom");
  return (jsdom = fromHere(file));
}

/** The object behind one of jsdom's nodes or events. happy-dom has none. */
export function implOf(object: Node | Event): object | undefined {
  const isHappyDom = symbolOf(object, "nodeType" in object ? "nodeType" : "eventPhase");
  return isHappyDom ? undefined : jsdomInternals().implForWrapper(object);
}

let hasJsdom: boolean | undefined;

/** The first answer is kept: a worker has one DOM library, and this is asked for each attribute. */
export function isFromJsdom(node: Node): boolean {
  return (hasJsdom ??= !!implOf(node.ownerDocument ?? node));
}

/** happy-dom keeps its state under symbols, which can be found by name. */
export function symbolOf(object: object | null, name: string): symbol | undefined {
  if (!object) return undefined;
  const own = Object.getOwnPropertySymbols(object).find(({ description }) => description === name);
  return own ?? symbolOf(Object.getPrototypeOf(object), name);
}

function hidden<T = object>(object: object, name: string): T | undefined {
  const symbol = symbolOf(object, name);
  return symbol && Reflect.get(object, symbol);
}

/** Inside its methods, happy-dom's `<form>` or `<select>` is not the object that the page has. */
export function publicNode<T extends Element>(element: T): T {
  // A page may read a member from its prototype, which is no element.
  if (element === element.constructor.prototype) return element;
  // jsdom searches the whole document to list a form's keys.
  const mayDiffer = /^(form|select)$/.test(element.localName) && !isFromJsdom(element);
  return (mayDiffer && hidden<T>(element, "proxy")) || element;
}

let sheetKey: symbol | undefined;

/** An element's style sheet, if it has been made. Asking happy-dom for it would parse the whole text. */
export function parsedSheet(element: Element): CSSStyleSheet | null | undefined {
  if (element.localName !== "style") return undefined;
  sheetKey ??= symbolOf(element, "sheet") ?? Symbol();
  return Reflect.get(element, sheetKey in element ? sheetKey : "sheet");
}

/** Changes `document.activeElement`, and sends no event. */
export function setActiveElement(document: Document, element: Element | null): void {
  const impl = implOf(document);
  if (impl) Reflect.set(impl, "_lastFocusedElement", element && implOf(element));
  else {
    Reflect.set(document, symbolOf(document, "activeElement")!, element);
    hidden<() => void>(document, "clearCache")?.call(document);
  }
}

export function markTrusted(event: Event): void {
  const impl = implOf(event);
  if (impl) Reflect.set(impl, "isTrusted", true);
  else Object.defineProperty(event, "isTrusted", { value: true, configurable: true });
}
