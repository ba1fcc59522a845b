/** Detects when styles may have changed, and caches computed values until then. */

import { wrapMethod, type DomWindow } from "../base/patch";
import { now } from "../base/timing";
import { noteShadowRoot } from "../base/tree";

type Listener = (records: MutationRecord[]) => void;

/** State such as `:checked` changes without a mutation, so cache entries also expire. */
const MAX_CACHE_AGE = 500;
const EVERYTHING = {
  subtree: true,
  childList: true,
  attributes: true,
  attributeOldValue: true,
  characterData: true,
};

const watched = new WeakMap<Document, { observer: MutationObserver; listeners: Listener[] }>();
const observedRoots = new WeakSet<ShadowRoot>();
const filled: Map<Element, unknown>[] = [];
let version = {};
let versionTime = 0;
let inspections = 0;

export function invalidateStyles(): void {
  for (const cache of filled.splice(0)) cache.clear();
  version = {};
  versionTime = now();
}

/** An object that is replaced whenever the DOM may have changed. */
export function domVersion(): object {
  return version;
}

/** Memoizes a function of an element until the DOM version changes. */
export function cached<Value>(compute: (element: Element) => Value): (element: Element) => Value {
  const cache = new Map<Element, Value>();
  return (element) => {
    let value = cache.get(element);
    if (value !== undefined) return value;
    value = compute(element);
    if (cache.set(element, value).size === 1) filled.push(cache);
    return value;
  };
}

function changed(document: Document, records: MutationRecord[]): void {
  invalidateStyles();
  for (const listener of watched.get(document)!.listeners) listener(records);
}

/** Processes the document's pending mutations. Call it before a batch of `styleOf`. */
export function refreshStyles(document: Document): void {
  const records = watched.get(document)?.observer.takeRecords();
  if (records?.length) changed(document, records);
  else if (!inspections && now() - versionTime > MAX_CACHE_AGE) invalidateStyles();
}

/** The listener receives each mutation, in shadow trees too, before any style is read again. */
export function onMutations(document: Document, listener: Listener): void {
  watched.get(document)!.listeners.push(listener);
}

/** An observer of the document sees nothing of a shadow tree. */
export function observeShadowRoot(root: ShadowRoot): void {
  const { observer } = watched.get(root.ownerDocument) ?? {};
  if (!observer || observedRoots.has(root)) return;
  observedRoots.add(root);
  observer.observe(root, EVERYTHING);
}

/** True while the runtime, and not the app, is reading the DOM. */
export function isInspecting(): boolean {
  return inspections > 0;
}

/** Runs a synchronous read of the DOM, during which styles are computed at most once. */
export function inspect<T>(read: () => T, owner: Document = document): T {
  if (!inspections) refreshStyles(owner);
  inspections++;
  try {
    return read();
  } finally {
    inspections--;
  }
}

export function watchMutations(window: DomWindow): void {
  const { document } = window;
  const observer = new window.MutationObserver((records) => changed(document, records));
  observer.observe(document, EVERYTHING);
  watched.set(document, { observer, listeners: [] });
  for (const type of ["focusin", "focusout", "input", "change"])
    document.addEventListener(type, invalidateStyles, true);
  wrapMethod(window.Element.prototype, "attachShadow", (original) => {
    return function (this: Element, ...args) {
      const root = original.apply(this, args) as ShadowRoot;
      noteShadowRoot(root);
      observeShadowRoot(root);
      invalidateStyles();
      return root;
    };
  });
}
