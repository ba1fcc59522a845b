/** The popover API, which neither DOM library has. */

import { domError, type DomWindow } from "../base/patch";
import { inNextTask } from "../base/timing";
import { flatDescendants, flatLineage } from "../base/tree";
import { invalidateStyles } from "../css/computed-style";
import { addLayer, isPopoverOpen, layerOf, layersOf, removeLayer } from "../css/top-layer";
import { fireAt } from "./events";
import { focus, focusedElement, isFocusable } from "./focus";
import { defineAccessor, defineMethods } from "./define-members";
import { selectionOf } from "./selection";

/** The button that opened each popover, which makes it a child of the popover around that button. */
const sources = new WeakMap<Element, Element | undefined>();
const pendingToggles = new WeakMap<Element, { oldState: string; newState: string }>();

export function popoverType(element: Element): string | null {
  const value = element.getAttribute("popover")?.toLowerCase();
  if (value === undefined) return null;
  return value === "" || value === "auto" ? "auto" : value === "hint" ? value : "manual";
}

const statesOf = (opens: boolean) =>
  opens ? { oldState: "closed", newState: "open" } : { oldState: "open", newState: "closed" };

export function queueToggle(element: Element, opens: boolean): void {
  const states = statesOf(opens);
  const toggle = { ...states, oldState: (pendingToggles.get(element) ?? states).oldState };
  pendingToggles.set(element, toggle);
  void inNextTask(() => {
    if (pendingToggles.get(element) !== toggle) return;
    pendingToggles.delete(element);
    const send = (): unknown => fireAt(element, "toggle", toggle, "ToggleEvent");
    const page = selectionOf(element);
    if (page) page.inPage(send);
    else if (element.ownerDocument.defaultView) send();
  });
}

/** Sends `beforetoggle` and, unless that is cancelled, `toggle` in a later task: one for all changes until then. */
export function announceToggle(element: Element, opens: boolean): boolean {
  if (!fireAt(element, "beforetoggle", { ...statesOf(opens), cancelable: opens }, "ToggleEvent"))
    return false;
  queueToggle(element, opens);
  return true;
}

/** The element, its ancestors, and, recursively, the invokers of any popovers among them. */
function surroundings(element: Element | undefined, seen: Element[] = []): Element[] {
  for (const each of flatLineage(element)) {
    if (seen.includes(each)) break;
    seen.push(each);
    if (isPopoverOpen(each)) surroundings(sources.get(each), seen);
  }
  return seen;
}

function hideWhere(document: Document, closes: (popover: Element) => boolean): void {
  for (const { element, kind } of [...layersOf(document)].reverse()) {
    if (kind === "popover" && popoverType(element) !== "manual" && closes(element))
      hidePopover(element, false);
  }
}

/** Closes the popovers that support light dismiss, except those around the given elements. */
export function hidePopoversExcept(document: Document, ...kept: (Element | undefined)[]): void {
  const around = kept.flatMap((element) => surroundings(element));
  hideWhere(document, (popover) => !around.includes(popover));
}

export function focusAutofocus(layer: Element): boolean {
  const target = [layer, ...flatDescendants(layer)].find(
    (each) => each.hasAttribute("autofocus") && isFocusable(each),
  );
  if (target) focus(target);
  return !!target;
}

function checkPopover(element: Element): void {
  if (!popoverType(element))
    throw domError(element, "NotSupportedError", "The element is not a popover.");
}

function showPopover(element: HTMLElement, { source }: { source?: Element } = {}): void {
  checkPopover(element);
  if (isPopoverOpen(element)) return;
  if (!element.isConnected || layerOf(element))
    throw domError(
      element,
      "InvalidStateError",
      "The popover is in no document, or open as a dialog.",
    );
  if (!announceToggle(element, true)) return;
  const [document, type] = [element.ownerDocument, popoverType(element)];
  const around = [...surroundings(element), ...surroundings(source)];
  if (type !== "manual")
    hideWhere(
      document,
      (other) => !around.includes(other) && (type === "auto" || popoverType(other) === type),
    );
  sources.set(element, source);
  addLayer({ element, kind: "popover", opener: focusedElement(document) });
  invalidateStyles();
  focusAutofocus(element);
}

export function hidePopover(element: HTMLElement, restoresFocus = true): void {
  checkPopover(element);
  const layer = layerOf(element);
  if (layer?.kind !== "popover") return;
  const document = element.ownerDocument;
  hideWhere(document, (other) => other !== element && surroundings(other).includes(element));
  announceToggle(element, false);
  const hasFocus = flatLineage(focusedElement(document)).includes(element);
  removeLayer(element);
  invalidateStyles();
  if (restoresFocus && hasFocus && popoverType(element) !== "manual") focus(layer.opener);
}

export function togglePopover(
  element: HTMLElement,
  options: boolean | { force?: boolean; source?: Element } = {},
): boolean {
  const { force = !isPopoverOpen(element), source } =
    typeof options === "boolean" ? { force: options, source: undefined } : options;
  if (force) showPopover(element, { source });
  else hidePopover(element);
  return isPopoverOpen(element);
}

const references = new WeakMap<Element, Record<string, HTMLElement | null>>();

/** The element that a button's `popovertarget` or `commandfor` names, or that a script has put in its place. */
export function referenceOf(button: Element, attribute: string): HTMLElement | null {
  const id = button.getAttribute(attribute);
  if (id) return (button.getRootNode() as Document).getElementById?.(id) ?? null;
  return id === null ? null : (references.get(button)?.[attribute] ?? null);
}

export function installPopovers(window: DomWindow): void {
  const { prototype } = window.HTMLElement;
  defineMethods(prototype, {
    showPopover,
    togglePopover,
    hidePopover: (self) => hidePopover(self),
  });
  defineAccessor(prototype, "popover", popoverType, (self, type) =>
    type == null ? self.removeAttribute("popover") : self.setAttribute("popover", type),
  );
  const elements = { popoverTargetElement: "popovertarget", commandForElement: "commandfor" };
  const texts = { popoverTargetAction: "toggle", command: "" };
  for (const { prototype: button } of [window.HTMLButtonElement, window.HTMLInputElement]) {
    for (const [name, attribute] of Object.entries(elements)) {
      defineAccessor<Element, HTMLElement | null>(
        button,
        name,
        (self) => referenceOf(self, attribute),
        (self, target) => {
          references.set(self, { ...references.get(self), [attribute]: target });
          if (target) self.setAttribute(attribute, "");
          else self.removeAttribute(attribute);
        },
      );
    }
    for (const [name, initial] of Object.entries(texts)) {
      defineAccessor<Element, string>(
        button,
        name,
        (self) => self.getAttribute(name.toLowerCase()) ?? initial,
        (self, text) => self.setAttribute(name.toLowerCase(), text),
      );
    }
  }
}
