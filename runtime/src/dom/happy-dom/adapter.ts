/** The adapter for happy-dom. */

import { isTag } from "../../base/tree";
import type { Control } from "../form-controls";
import type { DomLibrary } from "../library";
import { correctHappyDom } from "./corrections";
import { symbolOf, hidden } from "./symbols";

export function isFromHappyDom(node: Node): boolean {
  return !!symbolOf(node, "nodeType");
}

function store(control: Control, name: string, value: unknown): void {
  const symbol = symbolOf(control, name);
  if (symbol) Reflect.set(control, symbol, value);
}

export const happyDom: DomLibrary = {
  correct: correctHappyDom,
  publicNode<T extends Element>(element: T): T {
    // A page may read a member on the prototype itself, which is not an element.
    if (element === element.constructor.prototype) return element;
    return (/^(form|select)$/.test(element.localName) && hidden<T>(element, "proxy")) || element;
  },
  attributeOf: (element, name) => element.getAttribute(name),
  setActiveElement(document, element) {
    Reflect.set(document, symbolOf(document, "activeElement")!, element);
    hidden<() => void>(document, "clearCache")?.call(document);
  },
  markTrusted: (event) =>
    Object.defineProperty(event, "isTrusted", { value: true, configurable: true }),
  disableActivation: (sample) =>
    Reflect.deleteProperty(Object.getPrototypeOf(sample), "dispatchEvent"),
  resetControl(control) {
    if (!isTag(control, "select")) {
      for (const name of ["value", "checked"]) store(control, name, null);
      return;
    }
    control.selectedIndex = -1;
    for (const option of control.options) option.selected = option.hasAttribute("selected");
  },
  storeValue: (input, text) => store(input, "value", text),
  storeFiles: (input, files) => Reflect.set(Object.getPrototypeOf(input), "files", files, input),
};
