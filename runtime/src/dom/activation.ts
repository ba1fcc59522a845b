/**
 * Activation behaviour: what a click does after its listeners. It replaces the libraries' own: happy-dom acts while the
 * event is still propagating, and jsdom loses a radio group's choice on a cancelled click.
 */

import { wrapMethod, type DomWindow } from "../base/patch";
import { flatLineage, isTag } from "../base/tree";
import { closeDialog, openDialog, requestClose } from "./dialog-element";
import { fire, fireAt, fireInputAndChange } from "./events";
import { openChooser } from "./file-input";
import { focus, isSummary, radioGroup } from "./focus";
import { formOf, isNativelyDisabled } from "./form-controls";
import { isSubmitButton, requestSubmit, reset } from "./form-submission";
import { library } from "./library";
import { inResponseTo } from "./listeners";
import { defineMethods } from "./define-members";
import { popoverType, referenceOf, togglePopover } from "./popovers";

type Command = (target: HTMLElement, source: HTMLElement) => unknown;

const INTERACTIVE = /^(a|button|input|label|select|summary|textarea)$/;
/** Marks a click that is being handled, in case other code has wrapped this wrapper. */
const ACTIVATING = Symbol.for("migrate.activating");

const POPOVER_COMMANDS: Record<string, Command | undefined> = {
  "toggle-popover": (target, source) => togglePopover(target, { source }),
  "show-popover": (target, source) => togglePopover(target, { source, force: true }),
  "hide-popover": (target) => togglePopover(target, false),
};
const DIALOG_COMMANDS: Record<string, Command | undefined> = {
  "show-modal": (target) => target.hasAttribute("open") || openDialog(target, "modal"),
  close: (target, source) => closeDialog(target, source.getAttribute("value")),
  "request-close": (target, source) => requestClose(target, source.getAttribute("value")),
};

/** The element that responds to a click on this one. */
function activationTarget(element: Element): Element | undefined {
  return flatLineage(element).find(
    (ancestor) =>
      INTERACTIVE.test(ancestor.localName) &&
      (!isTag(ancestor, "a") || ancestor.hasAttribute("href")),
  );
}

function invoke(source: HTMLElement): void {
  const target = referenceOf(source, "commandfor");
  if (!target) {
    const popover = referenceOf(source, "popovertarget");
    const action = source.getAttribute("popovertargetaction")?.toLowerCase();
    const run = POPOVER_COMMANDS[`${action}-popover`] ?? POPOVER_COMMANDS["toggle-popover"];
    if (popover && popoverType(popover)) run?.(popover, source);
    return;
  }
  const command = source.getAttribute("command") ?? "";
  const run =
    (popoverType(target) && POPOVER_COMMANDS[command]) ||
    (isTag(target, "dialog") ? DIALOG_COMMANDS[command] : undefined);
  if (!run && !command.startsWith("--")) return;
  if (fireAt(target, "command", { command, source, cancelable: true })) run?.(target, source);
}

function pressButton(button: HTMLElement): void {
  const form = formOf(button);
  if (form && isSubmitButton(button)) requestSubmit(form, button);
  else if (form && button.getAttribute("type")?.toLowerCase() === "reset") reset(form);
  else invoke(button);
}

function isButton(element: Element): element is HTMLElement {
  return (
    isTag(element, "button") ||
    (isTag(element, "input") && /^(button|submit|image|reset)$/.test(element.type))
  );
}

function passOn(target: Element, clicked: Element): void {
  const control = isTag(target, "label") && target.control;
  if (control && !flatLineage(clicked).includes(control) && !isNativelyDisabled(control)) {
    focus(control);
    fire(control, "click", {}, "PointerEvent");
  } else if (isSummary(target)) target.parentElement?.toggleAttribute("open");
}

/** Checks a checkbox or radio before the listeners run. Returns a function that commits or reverts the change. */
function tick(box: HTMLInputElement): (isKept: boolean) => void {
  // Bypass React's own setter, which would hide the change from React.
  const setChecked = (input: HTMLInputElement, value: boolean): boolean =>
    Reflect.set(Object.getPrototypeOf(input), "checked", value, input);
  const { checked, indeterminate, type } = box;
  const chosen = type === "radio" ? radioGroup(box).find((radio) => radio.checked) : undefined;
  setChecked(box, type === "radio" || !checked);
  box.indeterminate = false;
  return (isKept) => {
    if (isKept) return void (box.isConnected && chosen !== box && fireInputAndChange(box));
    setChecked(box, checked);
    if (chosen) setChecked(chosen, true);
    box.indeterminate = indeterminate;
  };
}

/** Of the `<details>` that share a name, at most one is open. */
export function closeOtherDetails(details: Element): void {
  const name = isTag(details, "details") && details.open && details.getAttribute("name");
  for (const other of name ? (details.getRootNode() as Document).querySelectorAll("details") : [])
    if (other !== details && other.getAttribute("name") === name) other.open = false;
}

const clicking = new WeakSet<Element>();

function click(element: HTMLElement): void {
  if (isNativelyDisabled(element) || clicking.has(element)) return;
  clicking.add(element);
  try {
    fire(element, "click", { pointerType: "", pointerId: -1 }, "PointerEvent");
  } finally {
    clicking.delete(element);
  }
}

export function installActivation(window: DomWindow): void {
  for (const tag of ["button", "input", "label", "summary"])
    library.disableActivation(window.document.createElement(tag));
  defineMethods(window.HTMLElement.prototype, { click });
  window.addEventListener("toggle", ({ target }) => closeOtherDetails(target as Element), true);
  wrapMethod(window.Element.prototype, "dispatchEvent", (original) => {
    // happy-dom calls this again for each element on the event's path.
    return function (this: Element, event: Event) {
      const isNewClick =
        event.type === "click" && !event.eventPhase && "button" in event && !(ACTIVATING in event);
      const target = isNewClick ? activationTarget(this) : undefined;
      if (!target) return original.call(this, event);
      if (target === this && isNativelyDisabled(this)) return false;
      Reflect.set(event, ACTIVATING, true);
      const isBox = isTag(target, "input") && /^(checkbox|radio)$/.test(target.type);
      const settle = isBox ? tick(target) : undefined;
      const result = original.call(this, event);
      inResponseTo(event, () => {
        if (settle) return settle(!event.defaultPrevented);
        if (event.defaultPrevented || isNativelyDisabled(target)) return;
        if (isButton(target)) pressButton(target);
        else if (isTag(target, "input")) openChooser(target);
        else passOn(target, this);
      });
      return result;
    };
  });
}
