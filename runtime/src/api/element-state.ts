/** An element's state as Playwright defines it: enabled, editable, checked, its value. */

import { editingHost, isTag, lineage } from "../base/tree";
import { isNativelyDisabled } from "../dom/form-controls";
import { getAriaRole } from "./aria";
import { selectors } from "./injected-script";

const FIELDS = /^(input|textarea|select)$/;
const DISABLED_ROLES =
  /^(application|button|composite|gridcell|group|input|link|menuitem|scrollbar|separator|tab|checkbox|columnheader|combobox|grid|listbox|menu|menubar|menuitemcheckbox|menuitemradio|option|radio|radiogroup|row|rowheader|searchbox|select|slider|spinbutton|switch|tablist|textbox|toolbar|tree|treegrid|treeitem)$/;
const READONLY_ROLES =
  /^(checkbox|combobox|grid|gridcell|listbox|radiogroup|slider|spinbutton|textbox|columnheader|rowheader|searchbox|switch|treegrid)$/;

/** The control meant by an element inside a button or a label. */
export function controlOf(element: Element): Element {
  if (FIELDS.test(element.localName) || editingHost(element)) return element;
  const control = element.closest("button, [role=button], [role=checkbox], [role=radio]");
  if (control) return control;
  if (element.matches("a, [role=link]")) return element;
  return element.closest("label")?.control ?? element;
}

/** The nearest `aria-disabled` decides, on whichever ancestor it stands. */
function isAriaDisabled(element: Element): boolean {
  const values = lineage(element).map((each) =>
    each.attributes.getNamedItem("aria-disabled")?.value.toLowerCase(),
  );
  return values.find((value) => value === "true" || value === "false") === "true";
}

export function isEnabled(element: Element): boolean {
  const control = controlOf(element);
  if (isNativelyDisabled(control)) return false;
  return !(DISABLED_ROLES.test(getAriaRole(control) ?? "") && isAriaDisabled(control));
}

export function isEditable(element: Element): boolean {
  const control = controlOf(element);
  if (FIELDS.test(control.localName))
    return isEnabled(control) && !control.hasAttribute("readonly");
  if (READONLY_ROLES.test(getAriaRole(control) ?? "")) {
    return isEnabled(control) && control.getAttribute("aria-readonly") !== "true";
  }
  if (editingHost(control)) return isEnabled(control);
  throw new Error(
    "Element is not an <input>, <textarea>, <select> or [contenteditable] and does not have a role allowing [aria-readonly]",
  );
}

export function isChecked(element: Element): boolean {
  const control = controlOf(element);
  if (isTag(control, "input") && /^(checkbox|radio)$/.test(control.type)) return control.checked;
  if (selectors().kAriaCheckedRoles.includes(getAriaRole(control) ?? "")) {
    return control.getAttribute("aria-checked") === "true";
  }
  throw new Error("Not a checkbox or radio button");
}

export function isIndeterminate(element: Element): boolean {
  isChecked(element);
  const control = controlOf(element);
  return isTag(control, "input")
    ? control.indeterminate
    : control.getAttribute("aria-checked") === "mixed";
}

export function inputValue(element: Element): string {
  const control = controlOf(element);
  if (FIELDS.test(control.localName)) return (control as HTMLInputElement).value;
  throw new Error("Node is not an <input>, <textarea> or <select> element");
}
