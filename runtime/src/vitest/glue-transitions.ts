/** The events of transitions and animations, for a glue that has a cascade of its own. */

import { define, type DomWindow } from "../base/patch";
import { lineage } from "../base/tree";
import type { Declared } from "../css/computed-style";
import type { Past } from "../dom/selectors";
import { watchMotion } from "../dom/transitions";

export interface MotionSource {
  /** The element's `transition` and `animation` properties, the winning one last. */
  timingOf(element: Element): Declared;
  /** Its declared `display` and `visibility`, which cost less than all values. */
  showingOf(element: Element): Declared;
  /** All its declared values. */
  valuesOf(element: Element): Declared;
  hasKeyframes(name: string): boolean;
}

const drafts = new WeakMap<Document, Document>();

/**
 * A bare copy of the element and its ancestors, on which rules can be tried. It lives in a document of
 * its own, and is made of `div`s under other names, so that nothing loads or runs.
 */
function standIn(element: Element, past?: Past): Element {
  const owner = element.ownerDocument;
  const draft =
    drafts.get(owner) ?? drafts.set(owner, owner.implementation.createHTMLDocument("")).get(owner)!;
  const copies = lineage(element).map((each) => {
    const copy = draft.createElement(each.localName === "html" ? "html" : "div");
    define(copy, "localName", each.localName);
    const values = each.getAttributeNames().map((name) => [name, each.getAttribute(name)] as const);
    for (const [name, value] of new Map([...values, ...(past?.get(each) ?? [])]))
      if (value !== null && /^[a-z_][\w.-]*$/i.test(name)) copy.setAttribute(name, value);
    return copy;
  });
  draft.documentElement?.remove();
  draft.append(copies.reduce((child, parent) => (parent.append(child), parent)));
  return copies[0];
}

export function installMotion(window: DomWindow, source: MotionSource): void {
  watchMotion(window, {
    timingOf: (element, past) => source.timingOf(past ? standIn(element, past) : element),
    showingOf: (element, past) => source.showingOf(standIn(element, past)),
    valuesOf: (element, past) => source.valuesOf(standIn(element, past)),
    hasKeyframes: (name) => source.hasKeyframes(name),
    restylesOthers: () => true,
  });
}
