/** A form's entries, its submission and its reset. */

import { unsupported } from "../base/errors";
import { define, domError, windowOf, type DomWindow } from "../base/patch";
import { recordFailure } from "../base/current-run";
import { atPendingCall } from "../base/stack-frames";
import { isTag } from "../base/tree";
import { invalidateStyles } from "../css/computed-style";
import { refuseCustomControls, touched, validate } from "./constraint-validation";
import { logFor } from "./console";
import { closeDialog } from "./dialog-element";
import { fire } from "./events";
import {
  controlsOf,
  customControls,
  formOf,
  isCustomControl,
  isNativelyDisabled,
  type Control,
} from "./form-controls";
import { library } from "./library";
import { defineAccessor, defineMethods } from "./define-members";
import { forgetEdits } from "./text-fields";

type Submitter = HTMLElement | null;
type Send = (form: HTMLFormElement, submitter: Submitter) => unknown;
type Entry = [name: string, value: string | File];

const senders = new WeakMap<Document, Send>();
const gates = new WeakMap<Document, (action: string) => boolean>();
const submitting = new WeakSet<Element>();

/** For a host that can navigate: `send` gets each form that the page did not handle itself. */
export function onSubmission(
  document: Document,
  send: Send,
  maySubmit = (_action: string): boolean => true,
): void {
  gates.set(document, maySubmit);
  senders.set(document, send);
}

export function isSubmitButton(element: Element): boolean {
  if (isTag(element, "input")) return element.type === "submit" || element.type === "image";
  const type = element.getAttribute("type")?.toLowerCase();
  if (!isTag(element, "button") || type === "button" || type === "reset") return false;
  return type === "submit" || !element.hasAttribute("commandfor");
}

function entriesOf(control: Control, submitter: Submitter): Entry[] {
  const name = control.getAttribute("name") ?? "";
  if (isCustomControl(control)) {
    const value = isNativelyDisabled(control) ? null : (customControls.get(control)?.value ?? null);
    if (typeof value === "object" && value && "entries" in value) return [...value.entries()];
    return name && value !== null ? [[name, value]] : [];
  }
  const isButton = isTag(control, "button") || /^(submit|image|reset|button)$/.test(control.type);
  if (isNativelyDisabled(control) || (isButton && control !== submitter)) return [];
  if (control.type === "image")
    return ["x", "y"].map((axis) => [name ? `${name}.${axis}` : axis, "0"]);
  if (!name) return [];
  if (isTag(control, "select")) {
    const chosen = [...control.options].filter(
      (each) => each.selected && !isNativelyDisabled(each),
    );
    return chosen.map((option) => [name, option.value]);
  }
  if (isTag(control, "input") && /^(checkbox|radio)$/.test(control.type))
    return control.checked ? [[name, control.getAttribute("value") ?? "on"]] : [];
  if (isTag(control, "input") && control.type === "file") {
    const nothing = new (windowOf(control).File)([], "", { type: "application/octet-stream" });
    return (control.files?.length ? [...control.files] : [nothing]).map((file) => [name, file]);
  }
  if (control.type === "hidden" && name.toLowerCase() === "_charset_") return [[name, "UTF-8"]];
  const dirname = control.getAttribute("dirname");
  const direction = control.closest("[dir]")?.getAttribute("dir") === "rtl" ? "rtl" : "ltr";
  return [[name, control.value ?? ""], ...(dirname ? [[dirname, direction] as Entry] : [])];
}

function checkSubmitter(form: HTMLFormElement, submitter: Submitter): void {
  if (submitter && !isSubmitButton(submitter))
    throw new (windowOf(form).TypeError)("The specified element is not a submit button.");
  if (submitter && formOf(submitter) !== form)
    throw domError(
      form,
      "NotFoundError",
      "The specified element is not owned by this form element.",
    );
}

/** What `new FormData(form, submitter)` does. */
export function fillFormData(
  formData: FormData,
  form: HTMLFormElement,
  submitter: Submitter = null,
): void {
  if (form?.localName !== "form")
    throw new TypeError("Failed to construct 'FormData': parameter 1 is not a form.");
  checkSubmitter(form, submitter);
  refuseCustomControls(form);
  for (const control of controlsOf(form))
    for (const [name, value] of entriesOf(control, submitter)) formData.append(name, value);
  fire(form, "formdata", { formData, cancelable: false, composed: false });
}

function canSubmit(form: HTMLFormElement): boolean {
  if (form.isConnected)
    return gates.get(form.ownerDocument)?.(form.getAttribute("action") ?? "") ?? true;
  logFor(form, "warning", "Form submission canceled because the form is not connected");
  return false;
}

function submit(form: HTMLFormElement, submitter: Submitter): void {
  if (!canSubmit(form)) return;
  const method = submitter?.getAttribute("formmethod") ?? form.getAttribute("method");
  if (method?.toLowerCase() === "dialog") {
    const dialog = form.closest("dialog");
    if (dialog) closeDialog(dialog, submitter?.getAttribute("value"));
    return;
  }
  const send = senders.get(form.ownerDocument) ?? (() => unsupported("Sending a form to a server"));
  // The DOM library would report an error as the page's, and the test would continue without its navigation.
  (async () => send(form, submitter))().catch((error) => recordFailure(atPendingCall(error)));
}

export function requestSubmit(form: HTMLFormElement, submitter: Submitter = null): void {
  checkSubmitter(form, submitter);
  if (submitting.has(form) || !canSubmit(form)) return;
  submitting.add(form);
  for (const control of controlsOf(form)) touched.add(control);
  invalidateStyles();
  try {
    const skipsChecks =
      form.hasAttribute("novalidate") || submitter?.hasAttribute("formnovalidate");
    if (!skipsChecks && !validate(form, true)) return;
    if (!fire(form, "submit", { submitter, composed: false }, "SubmitEvent")) return;
  } finally {
    submitting.delete(form);
  }
  submit(form, submitter);
}

function resetControl(control: Control): void {
  forgetEdits(control);
  touched.delete(control);
  if (isCustomControl(control)) return Reflect.get(control, "formResetCallback")?.call(control);
  if (control.type === "file") control.value = "";
  library.resetControl(control);
}

export function reset(form: HTMLFormElement): void {
  if (!fire(form, "reset", { composed: false })) return;
  controlsOf(form).forEach(resetControl);
  for (const output of form.querySelectorAll("output"))
    if (output.value !== output.defaultValue) output.value = output.defaultValue;
  invalidateStyles();
}

/** `form.city`, which jsdom lacks. In a browser a control also hides the form's own `name` and its like. */
function addNamedControls({ document, HTMLFormElement: { prototype } }: DomWindow): void {
  const probe = document.createElement("form");
  for (const name of ["city", "title"])
    probe.append(Object.assign(document.createElement("input"), { name }));
  const named = (form: HTMLFormElement, name: string): unknown =>
    form === prototype ? undefined : (form.elements.namedItem(name) ?? undefined);
  for (const name of probe.title ? [] : ["name", "title", "action", "method", "target"]) {
    const set = (self: HTMLFormElement, text: unknown): void =>
      self.setAttribute(name, String(text));
    const own: () => unknown = Reflect.get(prototype, "__lookupGetter__").call(prototype, name);
    defineAccessor(prototype, name, (self) => named(self, name) ?? own.call(self), set);
  }
  if (probe.city) return;
  const get = (inherited: object, name: string | symbol, form: HTMLFormElement): unknown =>
    typeof name === "symbol" || name in inherited
      ? Reflect.get(inherited, name, form)
      : named(form, name);
  Object.setPrototypeOf(
    prototype,
    new Proxy(Object.create(Object.getPrototypeOf(prototype)), { get }),
  );
}

/** A control named `submit` hides `form.submit()`. */
function yieldToControl(prototype: HTMLFormElement, name: string): void {
  let method: unknown = Reflect.get(prototype, name);
  defineAccessor(
    prototype,
    name,
    (self) => (self !== prototype && self.elements.namedItem(name)) || method,
    (self, given) => (self === prototype ? (method = given) : define(self, name, given)),
  );
}

export function installSubmission(window: DomWindow): void {
  addNamedControls(window);
  const { prototype } = window.HTMLFormElement;
  defineMethods(prototype, { requestSubmit, reset, submit: (self) => submit(self, null) });
  for (const name of ["submit", "reset"]) yieldToControl(prototype, name);
  define(
    window,
    "FormData",
    class FormData extends window.FormData {
      constructor(form?: HTMLFormElement, submitter?: Submitter) {
        super();
        if (form !== undefined) fillFormData(this, form, submitter);
      }
    },
  );
}
