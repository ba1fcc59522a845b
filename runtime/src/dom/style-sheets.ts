/** Lets a document's own style sheets decide what is visible, on a given device. */

import type { DomWindow } from "../base/patch";
import { Cascade, TIMING } from "../css/cascade";
import { invalidateStyles, useStyleSource } from "../css/computed-style";
import { installMatchMedia } from "../css/match-media";
import type { Device } from "../css/media";
import { parseSheet, TRACKED } from "../css/sheet";
import { elementsNamed } from "./descendants";
import { library } from "./library";
import { selectorEngine } from "./selectors";
import { installMotion } from "./transitions";

export interface Styles {
  /** Changes the viewport or an emulated media feature, and tells the app. */
  emulate(changes: Partial<Device>): void;
}

/** The content of each `<link rel="stylesheet">` that has loaded. */
export const linkedCss = new WeakMap<Element, string>();

const EVERY_PROPERTY = /^(?!--)/;
const inserted = new WeakMap<CSSRule, string>();
const grown = new WeakSet<CSSStyleSheet>();
const recorders = new WeakSet<object>();

/** Keeps each inserted rule as it was written, since the DOM libraries drop or refuse what they do not know. */
function recordInsertedRules({ prototype }: typeof CSSStyleSheet): void {
  const { insertRule } = prototype;
  if (recorders.has(insertRule)) return;
  prototype.insertRule = function (this: CSSStyleSheet, css, index = 0) {
    parseSheet(css, selectorEngine); // A malformed rule is refused, as in a browser.
    try {
      insertRule.call(this, css, index);
    } catch {
      insertRule.call(this, "unknown {}", index);
    }
    const rule = this.cssRules[index];
    if (rule) inserted.set(rule, css);
    grown.add(this);
    invalidateStyles();
    return index;
  };
  recorders.add(prototype.insertRule);
}

/** A sheet's text, between the rules that were inserted at its start and the other inserted ones. */
function withInserted(text: string, sheet: CSSStyleSheet | null | undefined): string[] {
  if (!sheet || !grown.has(sheet)) return [text];
  const parts = Array.from(sheet.cssRules, (rule) => inserted.get(rule) ?? text);
  const first = Math.max(0, parts.indexOf(text));
  return [...parts.slice(0, first), text, ...parts.slice(first).filter((css) => css !== text)];
}

function sheetsOf(element: Element): string[] {
  const text = linkedCss.get(element) ?? element.textContent;
  // CSS-in-JS libraries fill an empty element through `insertRule`.
  const parts = text
    ? withInserted(text, element.localName === "style" ? library.parsedSheet(element) : undefined)
    : Array.from(
        (element as HTMLStyleElement).sheet?.cssRules ?? [],
        (rule) => inserted.get(rule) ?? rule.cssText,
      );
  const media = element.getAttribute("media");
  return media ? parts.map((css) => `@media ${media} {${css}}`) : parts;
}

/** In document order. `querySelectorAll` would cost more than the cascade itself. */
function sheetElements({ head, body }: Document): Element[] {
  const inHead = Array.from(head?.children ?? []).filter(
    ({ localName }) => localName === "style" || localName === "link",
  );
  return [...inHead, ...["link", "style"].flatMap((tag) => (body ? elementsNamed(body, tag) : []))];
}

/** Returns a function that gives the cascade of the sheets that the document has now. */
function watchSheets(
  document: Document,
  device: Device,
  wanted: RegExp,
): (rebuild?: boolean) => Cascade {
  let cascade = new Cascade(device, selectorEngine);
  let known: string[] = [];
  let lastInHead: Node | null | undefined;
  let isFresh = false;

  const read = (rebuild: boolean): void => {
    const current = sheetElements(document).flatMap(sheetsOf);
    const onlyGrew = !rebuild && known.every((css, index) => css === current[index]);
    if (onlyGrew && current.length === known.length) return;
    if (!onlyGrew) cascade = new Cascade(device, selectorEngine);
    for (const css of current.slice(onlyGrew ? known.length : 0))
      cascade.add(parseSheet(css, selectorEngine, wanted));
    known = current;
    invalidateStyles();
  };

  // One query styles hundreds of elements, so the sheets are read once for each run of synchronous code.
  return (rebuild = false) => {
    if (rebuild || !isFresh || lastInHead !== document.head?.lastChild) {
      lastInHead = document.head?.lastChild;
      isFresh = true;
      queueMicrotask(() => (isFresh = false));
      read(rebuild);
    }
    return cascade;
  };
}

/** For a window whose glue knows no device. The DOM libraries' own styles show what a browser hides. */
export function useOwnCascade({
  document,
  innerWidth: width,
  innerHeight: height,
}: DomWindow): void {
  const cascade = watchSheets(document, { width, height }, TRACKED);
  useStyleSource(document, (element, pseudo) => cascade().valuesOf(element, pseudo));
}

/** For a window that has been prepared. */
export function installStyleSheets(window: DomWindow, initial: Device): Styles {
  const device = { ...initial };
  const cascade = watchSheets(window.document, device, TRACKED);
  // These two read the sheets only once something listens for the end of a movement.
  const watchMotion = () =>
    [TIMING, EVERY_PROPERTY].map((wanted) => watchSheets(window.document, device, wanted));
  let [timing, everything] = watchMotion();
  const notifyQueries = installMatchMedia(window, device);
  const resize = (): void => {
    const { width, height, deviceScaleFactor = 1 } = device;
    const sizes = {
      innerWidth: width,
      innerHeight: height,
      outerWidth: width,
      outerHeight: height,
    };
    for (const [name, value] of Object.entries({ ...sizes, devicePixelRatio: deviceScaleFactor })) {
      Object.defineProperty(window, name, { value, configurable: true, writable: true });
    }
  };
  resize();
  recordInsertedRules(window.CSSStyleSheet);
  useStyleSource(window.document, (element, pseudo) => cascade().valuesOf(element, pseudo));
  installMotion(window, {
    timingOf: (element) => timing().valuesOf(element),
    showingOf: (element) => cascade().valuesOf(element),
    valuesOf: (element) => everything().valuesOf(element),
    hasKeyframes: (name) => timing().keyframes.has(name),
  });
  return {
    emulate(changes) {
      Object.assign(device, changes);
      resize();
      cascade(true);
      [timing, everything] = watchMotion();
      if ("width" in changes) window.dispatchEvent(new window.Event("resize"));
      notifyQueries();
    },
  };
}
