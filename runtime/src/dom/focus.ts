/** Which elements take focus, how it moves, and when it is lost. */

import { wrapMethod, wrapSetter, type DomWindow } from "../base/patch";
import {
  editingHost,
  flatChildren,
  flatDescendants,
  flatLineage,
  isElement,
  isTag,
  lineage,
  shadowOf,
} from "../base/tree";
import { inspect, invalidateStyles, refreshStyles, styleOf } from "../css/computed-style";
import { isInert } from "../css/top-layer";
import { enterDateField, isDateField } from "./date-fields";
import { elementsWith } from "./descendants";
import { fire } from "./events";
import { formOf, isNativelyDisabled } from "./form-controls";
import { library } from "./library";
import { defineAccessor, defineMethods } from "./define-members";
import { selectionOf } from "./selection";
import { caretOf, commit, isTextField } from "./text-fields";
import { isAboutToShow } from "./transitions";

/** Where Tab goes on from while nothing has the focus. */
const startingPoints = new WeakMap<Document, Element>();
const autofocused = new WeakSet<Document>();

export function focusedElement(owner: Document = document): Element {
  let element = owner.activeElement ?? owner.body;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)!.activeElement!;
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

const delegates = (element: Element): boolean => !!shadowOf(element)?.delegatesFocus;

function tabIndexOf(element: Element): number | undefined {
  const isStop =
    isControl(element) ||
    (isTag(element, "a") && element.hasAttribute("href")) ||
    (/^(audio|video)$/.test(element.localName) && element.hasAttribute("controls")) ||
    (element.hasAttribute("contenteditable") && editingHost(element) === element);
  return explicitTabIndex(element) ?? (isStop ? 0 : isTag(element, "dialog") ? -1 : undefined);
}

export function isFocusable(element: Element): boolean {
  if (tabIndexOf(element) === undefined || isNativelyDisabled(element) || delegates(element))
    return false;
  refreshStyles(element.ownerDocument);
  const { rendered, visibility } = styleOf(element);
  return rendered && visibility === "visible" && !isInert(element);
}

export function isTabStop(element: Element): boolean {
  return (tabIndexOf(element) ?? -1) >= 0 && isFocusable(element);
}

/** A listener may move the focus elsewhere, which cancels this move. */
function moveFocus(owner: Document, to: Element | null, isByPointer = false): void {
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
    if (isTextField(from)) commit(from);
    send(from, ["blur", "focusout"], to);
  }
  if (!hasFocus(null)) return;
  if (!to?.isConnected) return selectionOf(owner)?.follow(null, isByPointer);
  setActive(to);
  selectionOf(owner)?.follow(to, isByPointer);
  if (isDateField(to)) enterDateField(to, "start");
  startingPoints.set(owner, to);
  send(to, ["focus", "focusin"], from);
}

/** What takes the focus in place of a host that delegates it. Slotted elements never do. */
function delegateOf(host: Element): Element | undefined {
  const focused = focusedElement(host.ownerDocument);
  if (shadowOf(host)!.activeElement) return focused;
  const candidates = [...shadowOf(host)!.querySelectorAll("*")];
  const preferred = candidates.filter((each) => each.hasAttribute("autofocus"));
  for (const candidate of [...preferred, ...candidates]) {
    const area = focusableArea(candidate);
    if (area) return area;
  }
  return undefined;
}

export function focusableArea(element: Element): Element | undefined {
  return delegates(element) ? delegateOf(element) : isFocusable(element) ? element : undefined;
}

export function focus(element: Element): void {
  const control = isTag(element, "label") && element.control;
  const target = focusableArea(element) ?? (control && focusableArea(control));
  if (target) moveFocus(element.ownerDocument, target);
}

export function blur(element: Element): void {
  const owner = element.ownerDocument;
  if (focusedElement(owner) === element || shadowOf(element)?.activeElement) moveFocus(owner, null);
}

/** What pressing the mouse on an element does to focus. */
export function focusNearest(element: Element): void {
  const target = flatLineage(element).find(focusableArea);
  moveFocus(element.ownerDocument, (target && focusableArea(target)) ?? null, true);
  if (!target) startingPoints.set(element.ownerDocument, element);
}

/** Updates the focus as a browser does before it renders a frame. True if the focus has moved. */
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

/** A radio group is one tab stop: its checked button, if it has one. */
function isSkippedRadio(element: Element, from: Element): boolean {
  if (!isTag(element, "input") || element.type !== "radio") return false;
  return radioGroup(element).some(
    (other) => other === from || (other.checked && other !== element),
  );
}

/** The elements under a document, shadow host or slot, in tab order. Each of the three is its own focus scope. */
function tabOrder(owner: Element, from: Element): Element[] {
  const ownsScope = (element: Element): boolean => !!shadowOf(element) || isTag(element, "slot");
  const members = (parent: Element): Element[] =>
    flatChildren(parent)
      .filter(isElement)
      .flatMap((child) => (ownsScope(child) ? child : [child, ...members(child)]));
  const rank = (element: Element): number => Math.max(explicitTabIndex(element) ?? 0, 0) || 2 ** 15;
  const path = flatLineage(from);
  const isEntered = (element: Element): boolean =>
    ownsScope(element) && ((explicitTabIndex(element) ?? 0) >= 0 || path.includes(element));
  return members(owner)
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((element) => (isEntered(element) ? [element, ...tabOrder(element, from)] : element));
}

export function focusNext(backwards: boolean): void {
  const active = focusedElement();
  const from = active === document.body ? (startingPoints.get(document) ?? active) : active;
  const stops = inspect(() =>
    tabOrder(document.body, from).filter(
      (element) => element === from || (isTabStop(element) && !isSkippedRadio(element, from)),
    ),
  );
  if (backwards) stops.reverse();
  const next = stops[stops.indexOf(from) + 1];
  moveFocus(document, next ?? null);
  if (!next) startingPoints.delete(document);
}

/** Chromium fires `blur` before it removes the element. Tab then continues from the element's old position. */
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
  // happy-dom redefines these methods on some subclasses.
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
        if (isTextField(this)) caretOf(this).select(0, caretOf(this).text.length);
        focus(this);
      };
    });
  }
}
