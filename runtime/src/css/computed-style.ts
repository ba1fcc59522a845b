/** Computed styles: defaults, inheritance and a cache on top of the declared values. */

import { define, windowOf, type DomWindow } from "../base/patch";
import { now } from "../base/timing";
import { isTag, parentOf } from "../base/tree";
import { blockified, defaultDisplay } from "./user-agent-styles";

export type Pseudo = "::before" | "::after";
export type Declared = Record<string, string | undefined>;
/** An element's own cascaded values, inline style included, by kebab-case name. */
export type StyleSource = (element: Element, pseudo?: Pseudo) => Declared;

export interface Style {
  declared: Declared;
  display: string;
  visibility: string;
  pointerEvents: string;
  whiteSpace: string;
  textTransform: string;
  /** False inside `display: none` or a closed `<details>`. */
  rendered: boolean;
}

interface Sheet {
  source: StyleSource;
  observer: MutationObserver;
}

/** State such as `:checked` changes without a mutation, so no entry lives long. */
const MAX_CACHE_AGE = 500;

const sheets = new WeakMap<Document, Sheet>();
let cache = new WeakMap<Element, Style>();
let cachedAt = 0;
let cachedDocument: WeakRef<Document> | undefined;

export function invalidateStyles(): void {
  cache = new WeakMap();
  cachedAt = now();
}

/** An object that is replaced whenever the DOM may have changed. */
export function domVersion(): object {
  return cache;
}

/** Drops the cache if the document has changed. Call it before a batch of `styleOf`. */
export function refreshStyles(document: Document): void {
  const changed =
    sheets.get(document)?.observer.takeRecords().length || document !== cachedDocument?.deref();
  if (changed) cachedDocument = new WeakRef(document);
  if (changed || now() - cachedAt > MAX_CACHE_AGE) invalidateStyles();
}

export function useStyleSource(document: Document, source: StyleSource): void {
  const sheet = sheets.get(document);
  if (sheet) sheet.source = source;
  invalidateStyles();
}

export function styleOf(element: Element): Style {
  let style = cache.get(element);
  if (!style) cache.set(element, (style = compute(element)));
  return style;
}

export function pseudoStyleOf(element: Element, pseudo: Pseudo) {
  const declared = sheets.get(element.ownerDocument)?.source(element, pseudo) ?? {};
  const display = declared.display ?? "inline";
  const content = display === "none" ? "none" : (declared.content ?? "none");
  const isBlock = isOutOfFlow(declared) || /flex|grid/.test(styleOf(element).display);
  return { declared, content, display: isBlock ? blockified(display) : display };
}

export function isOutOfFlow(declared: Declared): boolean {
  return declared.position === "absolute" || declared.position === "fixed";
}

function compute(element: Element): Style {
  const parentElement = parentOf(element);
  const parent = parentElement && styleOf(parentElement);
  const declared = sheets.get(element.ownerDocument)?.source(element) ?? {};
  const inherited = (name: string, fromParent: string | undefined, initial: string): string => {
    const value = declared[name];
    if (value === "initial") return initial;
    return !value || /^(inherit|unset|revert)/.test(value) ? (fromParent ?? initial) : value;
  };
  const display = displayOf(element, declared, parentElement);
  const isFolded =
    parentElement !== undefined &&
    isTag(parentElement, "details") &&
    !parentElement.hasAttribute("open") &&
    element !== [...parentElement.children].find((child) => isTag(child, "summary"));
  const keepsSpaces = element.localName === "pre" || element.localName === "textarea";
  return {
    declared,
    display,
    visibility: inherited("visibility", parent?.visibility, "visible"),
    pointerEvents: inherited("pointer-events", parent?.pointerEvents, "auto"),
    whiteSpace: inherited("white-space", keepsSpaces ? "pre" : parent?.whiteSpace, "normal"),
    textTransform: inherited("text-transform", parent?.textTransform, "none"),
    rendered: display !== "none" && !isFolded && (parent?.rendered ?? element.isConnected),
  };
}

function displayOf(element: Element, declared: Declared, parent: Element | undefined): string {
  if (isTag(element, "input") && element.type === "hidden") return "none";
  let display = declared.display;
  if (!display || display.startsWith("revert")) display = defaultDisplay(element);
  else if (display === "initial" || display === "unset") display = "inline";
  else if (display === "inherit") display = parent ? styleOf(parent).display : "block";

  let container = parent;
  while (container && styleOf(container).display === "contents") container = parentOf(container);
  const isItem = container !== undefined && /flex|grid/.test(styleOf(container).display);
  const floats = declared.float === "left" || declared.float === "right";
  return isItem || floats || isOutOfFlow(declared) ? blockified(display) : display;
}

/** Nothing animates here, so code that waits for an animation's end must see none. */
const FIXED: Declared = {
  animationName: "none",
  animationDuration: "0s",
  animationDelay: "0s",
  transitionDuration: "0s",
  transitionDelay: "0s",
};

let inspections = 0;

/** True while the runtime, and not the app, is reading the DOM. */
export function isInspecting(): boolean {
  return inspections > 0;
}

/** Runs a synchronous read of the DOM, during which styles are computed at most once. */
export function inspect<T>(read: () => T): T {
  if (inspections++ === 0) refreshStyles(document);
  try {
    return read();
  } finally {
    inspections--;
  }
}

export function installStyles(window: DomWindow): void {
  const { document } = window;
  const libraryStyle = window.getComputedStyle.bind(window);
  const observer = new window.MutationObserver(invalidateStyles);
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  for (const type of ["focusin", "focusout", "input", "change"]) {
    document.addEventListener(type, invalidateStyles, true);
  }
  sheets.set(document, { observer, source: () => ({}) });

  define(window, "getComputedStyle", (element: Element, pseudo?: string | null) => {
    const part = pseudo ? (pseudo.replace(/^:+/, "::") as Pseudo) : undefined;
    const own = (): object => (part ? pseudoStyleOf(element, part) : styleOf(element));
    return isInspecting() ? own() : liveStyle(element, own, () => libraryStyle(element));
  });
}

/** What the app gets: the values computed here, and the DOM library's for the rest. */
function liveStyle(element: Element, own: () => object, library: () => CSSStyleDeclaration) {
  let fallback: CSSStyleDeclaration | undefined;
  const computed = (name: string): string | undefined => {
    if (!/^(display|visibility|pointerEvents|content)$/.test(name)) {
      return Object.hasOwn(FIXED, name) ? FIXED[name] : undefined;
    }
    refreshStyles(element.ownerDocument);
    return Reflect.get(own(), name);
  };
  const getPropertyValue = (name: string): string =>
    computed(name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())) ??
    (fallback ??= library()).getPropertyValue(name);
  return new Proxy(Object.create(windowOf(element).CSSStyleDeclaration?.prototype ?? null), {
    get(_target, name) {
      if (name === "getPropertyValue") return getPropertyValue;
      const value = computed(String(name)) ?? Reflect.get((fallback ??= library()), name);
      return typeof value === "function" ? value.bind(fallback) : value;
    },
  });
}
