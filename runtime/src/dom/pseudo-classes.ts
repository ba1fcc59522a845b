/** The pseudo-classes that depend on an element's state. */

import {
  childrenOf,
  editingHost,
  flatLineage,
  isElement,
  isTag,
  lineage,
  TEXT_NODE,
} from "../base/tree";
import { isModal, isPopoverOpen } from "../css/top-layer";
import { isInRange, isInvalid, touched, willValidate } from "./constraint-validation";
import { isTextField } from "./editing";
import { focusedElement, radioGroup } from "./focus";
import { isNativelyDisabled } from "./form-controls";
import { isHovered, isPressed, wasFocusedByPointer } from "./pointer";

type Test = (element: Element, argument: string) => boolean;

const CONTROL = /^(button|input|select|textarea|option|optgroup|fieldset)$/;
const FIELD = /^(input|select|textarea)$/;
const NOT_TYPED = /^(button|checkbox|color|file|hidden|image|radio|range|reset|submit)$/;
/** Chromium accepts these pseudo-classes, but they never match here. */
const NEVER =
  "horizontal vertical decrement increment start end double-button single-button no-button corner-present window-inactive " +
  "past future current interest-source interest-target xr-overlay -webkit-drag -webkit-full-page-media -webkit-full-screen-ancestor " +
  "visited fullscreen -webkit-full-screen autofill -webkit-autofill picture-in-picture target-current active-view-transition";

/** The states that custom elements have set through their internals. */
export const customStates = new WeakMap<Element, { has(name: string): boolean }>();

function isFocused(element: Element): boolean {
  const focused = focusedElement(element.ownerDocument);
  if (focused === element.ownerDocument.body) return false;
  // A shadow host counts while the focus is in its tree.
  return (
    element === focused ||
    (!!element.shadowRoot?.activeElement && lineage(focused).includes(element))
  );
}

const isDisabled = (element: Element): boolean =>
  element.hasAttribute("disabled") || isNativelyDisabled(element);
const isRequired = (element: Element): boolean =>
  FIELD.test(element.localName) && element.hasAttribute("required");
const isLink = (element: Element): boolean =>
  /^(a|area)$/.test(element.localName) && element.hasAttribute("href");
const isWritable = (element: Element): boolean =>
  element.localName === "textarea" || (isTag(element, "input") && !NOT_TYPED.test(element.type))
    ? !element.hasAttribute("readonly") && !isNativelyDisabled(element)
    : !!editingHost(element);
const isValid = (element: Element): boolean =>
  (/^(form|fieldset)$/.test(element.localName) || willValidate(element)) && !isInvalid(element);
const inherited = (element: Element, name: string): string | undefined =>
  lineage(element)
    .map((each) => each.getAttribute(name))
    .find((value) => value !== null)
    ?.toLowerCase();

/** The DOM libraries do not implement these pseudo-classes. */
export const OUR_STATES: Record<string, Test> = {
  invalid: (element) => isInvalid(element),
  valid: isValid,
  "user-invalid": (element) => touched.has(element) && isInvalid(element),
  "user-valid": (element) => touched.has(element) && isValid(element),
  "in-range": (element) => isInRange(element) === true,
  "out-of-range": (element) => isInRange(element) === false,
  modal: (element) => isModal(element),
  "popover-open": (element) => isPopoverOpen(element),
  open: (element) => /^(details|dialog)$/.test(element.localName) && element.hasAttribute("open"),
};

export const STATES: Record<string, Test | undefined> = {
  ...OUR_STATES,
  ...Object.fromEntries(NEVER.split(" ").map((name) => [name, () => false])),
  required: isRequired,
  optional: (element) => FIELD.test(element.localName) && !isRequired(element),
  "read-write": isWritable,
  "read-only": (element) => !isWritable(element),
  indeterminate: (element) =>
    isTag(element, "input")
      ? element.type === "radio"
        ? !radioGroup(element).some((radio) => radio.checked)
        : element.indeterminate
      : isTag(element, "progress") && !element.hasAttribute("value"),
  root: (element) => element === element.ownerDocument.documentElement,
  // css-select would list all siblings.
  "last-child": (element) => !element.nextElementSibling,
  hover: (element) => isHovered(element),
  active: (element) => isPressed(element),
  focus: isFocused,
  "focus-visible": (element) =>
    element === focusedElement(element.ownerDocument) &&
    isFocused(element) &&
    (isTextField(element) || !!editingHost(element) || !wasFocusedByPointer()),
  "focus-within": (element) => {
    const focused = focusedElement(element.ownerDocument);
    return focused !== element.ownerDocument.body && flatLineage(focused).includes(element);
  },
  enabled: (element) => CONTROL.test(element.localName) && !isDisabled(element),
  disabled: (element) =>
    (CONTROL.test(element.localName) || "formAssociated" in element.constructor) &&
    isDisabled(element),
  checked: (element) =>
    isTag(element, "input")
      ? /^(checkbox|radio)$/.test(element.type) && element.checked
      : isTag(element, "option") && element.selected,
  default: (element) => element.hasAttribute(isTag(element, "option") ? "selected" : "checked"),
  "placeholder-shown": (element) =>
    FIELD.test(element.localName) &&
    element.hasAttribute("placeholder") &&
    !Reflect.get(element, "value"),
  empty: (element) =>
    !childrenOf(element).some(
      (child) => isElement(child) || (child.nodeType === TEXT_NODE && child.nodeValue),
    ),
  link: isLink,
  "any-link": isLink,
  "-webkit-any-link": isLink,
  defined: (element) =>
    !element.localName.includes("-") ||
    element instanceof
      (element.ownerDocument.defaultView?.customElements.get(element.localName) ?? Function),
  target(element) {
    const hash = element.ownerDocument.location?.hash.slice(1);
    const name = element.id || (isTag(element, "a") && element.name);
    return !!hash && !!name && [name, encodeURI(name)].includes(hash);
  },
  lang: (element, code) => `${inherited(element, "lang")}-`.startsWith(`${code.toLowerCase()}-`),
  dir: (element, direction) => (inherited(element, "dir") === "rtl") === (direction === "rtl"),
  state: (element, name) => !!customStates.get(element)?.has(name),
};
