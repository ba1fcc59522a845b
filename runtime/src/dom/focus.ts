/** Which elements take focus, how it moves, and when it is lost. */

import { wrapMethod, wrapSetter, type DomWindow } from "../base/patch";
import { editingHost, flatDescendants, isTag, lineage } from "../base/tree";
import { inspect, invalidateStyles, refreshStyles, styleOf } from "../css/computed-style";
import { isInert } from "../css/top-layer";
import { elementsWith } from "./descendants";
import { fire } from "./events";
import { formOf, isNativelyDisabled } from "./form-controls";
import { library } from "./library";
import { defineAccessor, defineMethods } from "./members";
import { isAboutToShow } from "./transitions";

/** Where Tab goes on from while nothing has the focus. */
const startingPoints = new WeakMap<Document, Element>();
const autofocused = new WeakSet<Document>();

export function focusedElement(owner: Document = document): Element {
  let element = owner.activeElement ?? owner.body;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** Whether a click on it opens and closes its `<details>`. */
export function isSummary(element: Element): boolean {
  const siblings =
    element.parentElement?.localName === "details" ? element.parentElement.children : [];
  return [...siblings].find(({ localName }) => localName === "summary") === element;
}

function explicitTabIndex(element: Element): number | undefined {
  const index = Number.parseInt(element.getAttribute("tabindex") ?? "");
  return Number.isNaN(index) ? undefined : index;
}

const isControl = (element: Element): boolean =>
  /^(button|input|select|textarea|iframe)$/.test(element.localName) || isSummary(element);

function tabIndexOf(element: Element): number | undefined {
  const isStop =
    isControl(element) ||
    (isTag(element, "a") && element.hasAttribute("href")) ||
    (/^(audio|video)$/.test(element.localName) && element.hasAttribute("controls")) ||
    (element.hasAttribute("contenteditable") && editingHost(element) === element);
  return explicitTabIndex(element) ?? (isStop ? 0 : isTag(element, "dialog") ? -1 : undefined);
}

export function isFocusable(element: Element): boolean {
  if (tabIndexOf(element) === undefined || isNativelyDisabled(element)) return false;
  refreshStyles(element.ownerDocument);
  const { rendered, visibility } = styleOf(element);
  return rendered && visibility === "visible" && !isInert(element);
}

export function isTabStop(element: Element): boolean {
  return (tabIndexOf(element) ?? -1) >= 0 && isFocusable(element);
}

/** A listener may move the focus on, which ends this move. */
function moveFocus(owner: Document, to: Element | null): void {
  const hasFocus = (element: Element | null): boolean =>
    focusedElement(owner) === (element ?? owner.body);
  const send = (target: Element, types: string[], relatedTarget: Element | null): void => {
    for (const [bubbles, type] of types.entries())
      fire(target, type, { relatedTarget, bubbles: !!bubbles, cancelable: false });
  };
  const setActive = (element: Element | null): void => {
    library.setActiveElement(owner, element);
    invalidateStyles();
  };
  if (hasFocus(to)) return;
  const from = hasFocus(null) ? null : focusedElement(owner);
  if (from) {
    setActive(null);
    send(from, ["blur", "focusout"], to);
  }
  if (!to?.isConnected || !hasFocus(null)) return;
  setActive(to);
  startingPoints.set(owner, to);
  send(to, ["focus", "focusin"], from);
}

export function focus(element: Element): void {
  let target: Element | null | undefined = element;
  if (element.shadowRoot?.delegatesFocus) target = flatDescendants(element).find(isFocusable);
  else if (isTag(element, "label") && !isFocusable(element)) target = element.control;
  if (target && isFocusable(target)) moveFocus(element.ownerDocument, target);
}

export function blur(element: Element): void {
  const owner = element.ownerDocument;
  if (focusedElement(owner) === element || owner.activeElement === element) moveFocus(owner, null);
}

/** What pressing the mouse on an element does to focus. */
export function focusNearest(element: Element): void {
  const target = lineage(element).find(isFocusable) ?? null;
  moveFocus(element.ownerDocument, target);
  if (!target) startingPoints.set(element.ownerDocument, element);
}

/** What a browser does before it draws a frame. True if the focus has moved. */
export function updateFocus(owner: Document): boolean {
  const before = focusedElement(owner);
  if (!before) return false;
  const isFree = before === owner.body;
  if (!isFree && !isFocusable(before)) moveFocus(owner, null);
  const candidates = autofocused.has(owner) ? [] : elementsWith(owner, "autofocus");
  const first = candidates.find(isFocusable);
  if (first) autofocused.add(owner);
  if (first && isFree) focus(first);
  return focusedElement(owner) !== before;
}

export function radioGroup(radio: HTMLInputElement): HTMLInputElement[] {
  if (!radio.name) return [radio];
  return [...(radio.getRootNode() as Document).querySelectorAll("input")].filter(
    (other) =>
      other.type === "radio" && other.name === radio.name && formOf(other) === formOf(radio),
  );
}

/** A radio group is one stop: its checked button, if it has one. */
function isSkippedRadio(element: Element, from: Element): boolean {
  if (!isTag(element, "input") || element.type !== "radio") return false;
  return radioGroup(element).some(
    (other) => other === from || (other.checked && other !== element),
  );
}

export function focusNext(backwards: boolean): void {
  const active = focusedElement();
  const from = active === document.body ? (startingPoints.get(document) ?? active) : active;
  const rank = (element: Element): number => Math.max(tabIndexOf(element) ?? 0, 0) || 2 ** 15;
  const stops = inspect(() =>
    flatDescendants(document.body).filter(
      (element) => element === from || (isTabStop(element) && !isSkippedRadio(element, from)),
    ),
  ).sort((a, b) => rank(a) - rank(b));
  if (backwards) stops.reverse();
  const next = stops[stops.indexOf(from) + 1];
  moveFocus(document, next ?? null);
  if (!next) startingPoints.delete(document);
}

/** Chromium sends `blur` while the element is still in place. Tab goes on from the gap. */
function beforeRemoval(node: Node, keepsNode: boolean): void {
  const owner = node.ownerDocument;
  const active = owner && node.isConnected && focusedElement(owner);
  if (!active || active === owner.body) return;
  const gone = library.publicNode(node as Element);
  if (
    !lineage(active)
      .slice(keepsNode ? 1 : 0)
      .includes(gone)
  )
    return;
  const sibling = keepsNode ? null : gone.previousElementSibling;
  const before = sibling
    ? (flatDescendants(sibling).at(-1) ?? sibling)
    : keepsNode
      ? gone
      : gone.parentElement;
  if (before) startingPoints.set(owner, before);
  moveFocus(owner, null);
}

function blurOnRemoval({ Node, Element }: DomWindow): void {
  const first = (owner: object, name: string, step: (self: Node, args: Node[]) => void): void =>
    wrapMethod(owner, name, (original) => {
      return function (this: Node, ...args: Node[]) {
        step(this, args);
        return original.apply(this, args);
      };
    });
  first(Node.prototype, "removeChild", (_, [child]) => child && beforeRemoval(child, false));
  first(Node.prototype, "replaceChild", (_, [, old]) => old && beforeRemoval(old, false));
  for (const name of ["remove", "replaceWith"])
    first(Element.prototype, name, (self) => beforeRemoval(self, false));
  first(Element.prototype, "replaceChildren", (self) => beforeRemoval(self, true));
  for (const name of ["innerHTML", "textContent"]) {
    wrapSetter(Element.prototype, name, (self: Node, set, value) => {
      beforeRemoval(self, true);
      set(value);
    });
  }
}

export function installFocus(window: DomWindow): void {
  for (const { prototype } of [window.HTMLElement, window.SVGElement]) {
    defineMethods<Element>(prototype, {
      focus: (self) => void (isAboutToShow(self) || focus(self)),
      blur,
    });
    defineAccessor<Element, number>(
      prototype,
      "tabIndex",
      (self) => explicitTabIndex(self) ?? (isControl(self) || isTag(self, "a") ? 0 : -1),
      (self, index) => self.setAttribute("tabindex", String(Math.trunc(index) || 0)),
    );
  }
  // happy-dom repeats these on some classes.
  for (const { prototype } of [
    window.HTMLAnchorElement,
    window.HTMLButtonElement,
    window.HTMLInputElement,
    window.HTMLSelectElement,
    window.HTMLTextAreaElement,
  ])
    Reflect.deleteProperty(prototype, "tabIndex");
  defineAccessor(
    window.HTMLElement.prototype,
    "inert",
    (self) => self.hasAttribute("inert"),
    (self, isSet) => self.toggleAttribute("inert", !!isSet),
  );
  blurOnRemoval(window);
  for (const { prototype } of [window.HTMLInputElement, window.HTMLTextAreaElement]) {
    wrapMethod(prototype, "select", (original) => {
      return function (this: Element) {
        original.call(this);
        focus(this);
      };
    });
  }
}
