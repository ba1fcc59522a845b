/** Lets a document's own style sheets decide what is visible, on a given device. */

import { elementsNamed } from "../../page/descendants";
import { installMotion } from "../../page/motion";
import { invalidateStyles } from "../../page/styles";
import { setStyleSource } from "../../page/window";
import { parsedSheet } from "../../page/internals";
import { Cascade, TIMING } from "./cascade";
import { type Device, matchesMedia } from "./media";
import { parseSheet, TRACKED } from "./sheet";

export type { Device };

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
    parseSheet(css); // A malformed rule is refused, as in a browser.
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
    ? withInserted(text, parsedSheet(element))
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
  let cascade = new Cascade(device);
  let known: string[] = [];
  let lastInHead: Node | null | undefined;
  let isFresh = false;

  const read = (rebuild: boolean): void => {
    const current = sheetElements(document).flatMap(sheetsOf);
    const onlyGrew = !rebuild && known.every((css, index) => css === current[index]);
    if (onlyGrew && current.length === known.length) return;
    if (!onlyGrew) cascade = new Cascade(device);
    for (const css of current.slice(onlyGrew ? known.length : 0))
      cascade.add(parseSheet(css, wanted));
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

/** Defines `matchMedia`. The function that it returns sends `change` where a result has changed. */
function installMatchMedia(window: Window & typeof globalThis, device: Device): () => void {
  const watched = new Map<MediaQueryList, boolean>();
  class QueryList extends window.EventTarget {
    readonly media: string;
    onchange = null;
    constructor(media: string) {
      super();
      this.media = media;
    }
    get matches(): boolean {
      return matchesMedia(this.media, device);
    }
    addListener(listener: EventListener): void {
      this.addEventListener("change", listener);
    }
    removeListener(listener: EventListener): void {
      this.removeEventListener("change", listener);
    }
  }
  window.matchMedia = (query) => {
    const list = new QueryList(String(query)) as MediaQueryList;
    watched.set(list, list.matches);
    return list;
  };
  return () => {
    for (const [list, matched] of Array.from(watched)) {
      const { matches, media } = list;
      watched.set(list, matches);
      if (matches !== matched)
        list.dispatchEvent(Object.assign(new window.Event("change"), { matches, media }));
    }
  };
}

export function installStyles(window: Window & typeof globalThis, initial: Device): Styles {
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
  setStyleSource(window, (element, pseudo) => cascade().valuesOf(element, pseudo));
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
