/** Which form a control belongs to, and whether it is disabled. */

import { isTag, lineage } from "../base/tree";
import { library } from "./library";

export type Control =
  | HTMLButtonElement
  | HTMLInputElement
  | HTMLSelectElement
  | HTMLTextAreaElement;

/** What a form-associated custom element has set through its `ElementInternals`. */
export interface CustomControl {
  value: string | File | FormData | null;
  /** The names of the `ValidityState` flags that are set. */
  faults: string[];
  message: string;
  anchor?: Element;
}

/** For each document whose window has `ElementInternals`: the tags of its form-associated custom elements. */
export const customControlTags = new WeakMap<Document, string[]>();
export const customControls = new WeakMap<Element, CustomControl>();

export const isCustomControl = (element: Element): boolean =>
  element.localName.includes("-") && !!Reflect.get(element.constructor, "formAssociated");

/** happy-dom's `form` is always the enclosing form, whatever the `form` attribute names. */
export function formOf(control: Element): HTMLFormElement | undefined {
  const id = control.isConnected ? control.getAttribute("form") : null;
  const form =
    id === null ? control.closest("form") : (control.getRootNode() as Document).getElementById(id);
  return form && isTag(form, "form") ? library.publicNode(form) : undefined;
}

export function controlsOf(form: HTMLFormElement): Control[] {
  const root = form.isConnected ? (form.getRootNode() as Document) : form;
  const tags = [
    "button, input, select, textarea",
    ...(customControlTags.get(form.ownerDocument) ?? []),
  ];
  const controls = root.querySelectorAll<Control>(tags.join());
  return [...controls].filter((control) => formOf(control) === form);
}

export function isNativelyDisabled(element: Element): boolean {
  if (
    !/^(button|input|select|textarea|option|optgroup)$/.test(element.localName) &&
    !isCustomControl(element)
  )
    return false;
  const path = lineage(element);
  return path.some((ancestor, index) => {
    if (!ancestor.hasAttribute("disabled")) return false;
    if (index === 0 || ancestor.localName === "optgroup") return true;
    const legend = [...ancestor.children].find(({ localName }) => localName === "legend");
    return ancestor.localName === "fieldset" && path[index - 1] !== legend;
  });
}
