/**
 * What a click does after its listeners have run. happy-dom acts while the event is still on its
 * way, and misses a click on a child of a button or summary, so its own handling is replaced.
 */

import { fire } from "./events";
import { wrapMethod, type DomWindow } from "./patch";
import { isNativelyDisabled } from "./state";
import { isTag, lineage } from "./tree";

const INTERACTIVE = /^(a|button|input|label|select|summary|textarea)$/;
/** Marks a click that is being handled, in case other code has wrapped this wrapper. */
const ACTIVATING = Symbol.for("migrate.activating");

/** The element that responds to a click on this one. */
export function activationTarget(element: Element): Element | undefined {
  return lineage(element).find(
    (ancestor) =>
      INTERACTIVE.test(ancestor.localName) &&
      (!isTag(ancestor, "a") || ancestor.hasAttribute("href")),
  );
}

function activate(target: Element, clicked: Element): void {
  if (isTag(target, "button") && target.isConnected) {
    if (target.type === "submit") target.form?.requestSubmit(target);
    if (target.type === "reset") target.form?.reset();
  } else if (isTag(target, "label")) {
    const { control } = target;
    if (control && !control.contains(clicked) && !isNativelyDisabled(control)) {
      fire(control, "click", {}, "PointerEvent");
    }
  } else if (
    isTag(target, "summary") &&
    target.parentElement &&
    isTag(target.parentElement, "details")
  ) {
    target.parentElement.open = !target.parentElement.open;
  }
}

export function installActivation(window: DomWindow): void {
  for (const { prototype } of [
    window.HTMLButtonElement,
    window.HTMLLabelElement,
    window.HTMLDetailsElement,
  ]) {
    Reflect.deleteProperty(prototype, "dispatchEvent");
  }
  wrapMethod(window.Element.prototype, "dispatchEvent", (original) => {
    // happy-dom calls this again for each element on the event's path.
    return function (this: Element, event: Event) {
      const isNewClick =
        event.type === "click" && !event.eventPhase && "button" in event && !(ACTIVATING in event);
      const target = isNewClick ? activationTarget(this) : undefined;
      if (!target) return original.call(this, event);
      if (target === this && isNativelyDisabled(this)) return false;
      Reflect.set(event, ACTIVATING, true);
      const result = original.call(this, event);
      if (!event.defaultPrevented && !isNativelyDisabled(target)) activate(target, this);
      return result;
    };
  });
}
