/** An element's state, as the project's Playwright defines it. */

import { inspect } from "../css/computed-style";
import { engine } from "./injected-script";

export const NOT_ATTACHED = "Element is not attached to the DOM";

/** Retargets an element inside a button or a label to that control. */
export function controlOf(element: Element): Element {
  return engine().injected.retarget(element, "follow-label") ?? element;
}

function isIn(state: string): (element: Element) => boolean {
  return (element) => {
    if (!element.isConnected) throw new Error(NOT_ATTACHED);
    const found = inspect(() => engine().injected.elementState(element, state));
    return typeof found === "object" ? found.matches : found === true;
  };
}

export const isEnabled = isIn("enabled");
export const isEditable = isIn("editable");
export const isChecked = isIn("checked");

export function inputValue(element: Element): string {
  const control = controlOf(element);
  if (/^(input|textarea|select)$/.test(control.localName))
    return (control as HTMLInputElement).value;
  throw new Error("Node is not an <input>, <textarea> or <select> element");
}
