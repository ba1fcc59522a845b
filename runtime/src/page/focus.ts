/** Which elements take focus, and in which order. */

import { isNativelyDisabled } from "./state";
import { inspect, styleOf } from "./styles";
import { editingHost, isTag, lineage } from "./tree";

export function focusedElement(): Element {
  let element = document.activeElement ?? document.body;
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

function tabIndexOf(element: Element): number | undefined {
  const explicit = Number.parseInt(element.getAttribute("tabindex") ?? "");
  if (!Number.isNaN(explicit)) return explicit;
  if (isTag(element, "a")) return element.hasAttribute("href") ? 0 : undefined;
  if (/^(button|input|select|textarea|summary|iframe)$/.test(element.localName)) return 0;
  return element.hasAttribute("contenteditable") && editingHost(element) === element
    ? 0
    : undefined;
}

export function isInert(element: Element): boolean {
  return lineage(element).some((ancestor) => ancestor.hasAttribute("inert"));
}

function isFocusable(element: Element): boolean {
  if (tabIndexOf(element) === undefined || isNativelyDisabled(element)) return false;
  const { rendered, visibility } = inspect(() => styleOf(element));
  return rendered && visibility === "visible" && !isInert(element);
}

export function focus(element: Element): void {
  if (isFocusable(element) && focusedElement() !== element) (element as HTMLElement).focus();
}

export function blur(element: Element): void {
  if (focusedElement() === element) (element as HTMLElement).blur();
}

/** What pressing the mouse on an element does to focus. */
export function focusNearest(element: Element): void {
  const target = lineage(element).find(isFocusable);
  if (target) focus(target);
  else blur(focusedElement());
}

export function radioGroup(radio: HTMLInputElement): HTMLInputElement[] {
  if (!radio.name) return [radio];
  return [...radio.ownerDocument.querySelectorAll("input")].filter(
    (other) => other.type === "radio" && other.name === radio.name && other.form === radio.form,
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
  const from = focusedElement();
  const rank = (element: Element): number => Math.max(tabIndexOf(element) ?? 0, 0) || 2 ** 15;
  const isStop = (element: Element): boolean =>
    (tabIndexOf(element) ?? -1) >= 0 && isFocusable(element) && !isSkippedRadio(element, from);
  const stops = inspect(() =>
    [...document.body.querySelectorAll("*")].filter(
      (element) => element === from || isStop(element),
    ),
  ).sort((a, b) => rank(a) - rank(b));
  if (backwards) stops.reverse();
  const next = stops[stops.indexOf(from) + 1];
  if (next) focus(next);
  else blur(from);
}
