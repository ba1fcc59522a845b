/** Constraint validation. happy-dom lacks much of it, and jsdom cannot tell what a user has typed. */

import { unsupported } from "../base/errors";
import type { DomWindow } from "../base/patch";
import { isTag, lineage } from "../base/tree";
import { logFor } from "./console";
import { isHalfEntered } from "./date-fields";
import { fireAt } from "./events";
import { focus, focusableArea, radioGroup } from "./focus";
import {
  controlsOf,
  customControls,
  customControlTags,
  isCustomControl,
  isNativelyDisabled,
  type Control,
} from "./form-controls";
import { defineAccessor, defineMethods } from "./define-members";
import { typedText } from "./text-fields";

/** Returns Chromium's validation message, or false if the control satisfies the constraint. */
type Rule = (control: Control) => string | false | undefined;

const DAY = 86_400_000;
const LABEL = "[a-z\\d](?:[a-z\\d-]{0,61}[a-z\\d])?";
const EMAIL = new RegExp(`^[\\w.!#$%&'*+/=?^\`{|}~-]+@${LABEL}(?:\\.${LABEL})*$`, "i");
const TEXT = /^(text|search|url|tel|email|password)$/;

function weekStart(text: string): number {
  const [year, week] = text.split("-W").map(Number);
  const fourth = new Date(Date.UTC(year, 0, 4));
  return Number(fourth) + ((week - 1) * 7 - ((fourth.getUTCDay() + 6) % 7)) * DAY;
}

/** For each ordered input type: its syntax, its value in units of `step`, and the default step. */
const SCALES: Record<string, [RegExp, (text: string) => number, number] | undefined> = {
  number: [/^-?[\d.]/, Number, 1],
  date: [
    /^\d{4,}-\d\d-\d\d$/,
    (text) => Date.parse(text.replace(/^\d{5,}/, (year) => `+${year.padStart(6, "0")}`)) / DAY,
    1,
  ],
  month: [/^\d{4,}-\d\d$/, (text) => Number(text.slice(0, -3)) * 12 + Number(text.slice(-2)), 1],
  week: [/^\d{4,}-W\d\d$/, (text) => (weekStart(text) + 3 * DAY) / (7 * DAY), 1],
  time: [/^\d\d:\d\d/, (text) => Date.parse(`1970-01-01T${text}Z`) / 1000, 60],
  "datetime-local": [/^\d{4}-.*:/, (text) => Date.parse(`${text.replace(" ", "T")}Z`) / 1000, 60],
};

/** Used where Chromium's message contains times in its own format. */
const UNKNOWN_MESSAGE = "Please enter a valid value.";

const badPatterns = new WeakMap<Element, string>();
const customMessages = new WeakMap<Element, string>();
/** The controls that the user has changed, or has tried to submit. */
export const touched = new WeakSet<Element>();

/** NaN stands for whatever is absent or malformed, and fails every comparison. */
function measure(control: Control) {
  const [form, parse, defaultStep = NaN] = SCALES[control.type] ?? [];
  const number = (text: string | null): number => (text && form?.test(text) ? parse!(text) : NaN);
  const [min, max, initial] = ["min", "max", "value"].map((name) =>
    number(control.getAttribute(name)),
  );
  const given = control.getAttribute("step")?.toLowerCase();
  const step = given === "any" ? NaN : Number(given) > 0 ? Number(given) : defaultStep;
  const value = number(control.value);
  // A range of times may run through midnight.
  const isAllowed = control.type === "time" && min > max && (value >= min || value <= max);
  const base = [min, initial, 0].find(Number.isFinite)!;
  return { value, step, base, isLow: !isAllowed && value < min, isHigh: !isAllowed && value > max };
}

function isPlaceholder(select: HTMLSelectElement, option: HTMLOptionElement): boolean {
  const isDropDown = !select.multiple && select.size <= 1;
  return isDropDown && !option.value && option === select.options[0] && !option.closest("optgroup");
}

function valueMissing(control: Control): string | false {
  if (isTag(control, "input") && control.type === "radio") {
    const group = radioGroup(control);
    const isMissing =
      group.some((radio) => radio.required) && !group.some((radio) => radio.checked);
    return isMissing && "Please select one of these options.";
  }
  if (!control.hasAttribute("required") || !willValidate(control)) return false;
  if (isTag(control, "select")) {
    const isChosen = [...control.options].some(
      (each) => each.selected && !isPlaceholder(control, each),
    );
    return !isChosen && "Please select an item in the list.";
  }
  if (isTag(control, "input") && control.type === "checkbox")
    return !control.checked && "Please check this box if you want to proceed.";
  if (/^(range|color|submit|image)$/.test(control.type) || control.value) return false;
  return control.type === "file" ? "Please select a file." : "Please fill out this field.";
}

function valuesOf(control: Control): string[] {
  if (!control.value) return [];
  const isList = control.type === "email" && control.hasAttribute("multiple");
  return isList ? control.value.split(",").map((each) => each.trim()) : [control.value];
}

function emailFault(address: string): string | false {
  if (EMAIL.test(address)) return false;
  if (!address.includes("@"))
    return `Please include an '@' in the email address. '${address}' is missing an '@'.`;
  if (address.startsWith("@"))
    return `Please enter a part followed by '@'. '${address}' is incomplete.`;
  if (address.endsWith("@"))
    return `Please enter a part following '@'. '${address}' is incomplete.`;
  const [, local, domain] = /^(.*?)@(.*)$/s.exec(address)!;
  const [before, after] = [/[^\w.!#$%&'*+/=?^`{|}~-]/u.exec(local), /[^a-z\d.-]/iu.exec(domain)];
  if (before) return `A part followed by '@' should not contain the symbol '${before[0]}'.`;
  if (after) return `A part following '@' should not contain the symbol '${after[0]}'.`;
  if (/^\.|\.$|\.\./.test(domain)) return `'.' is used at a wrong position in '${domain}'.`;
  return "Please enter an email address.";
}

function patternMismatch(control: Control): string | false {
  const source = control.getAttribute("pattern");
  if (source === null || !control.value || !TEXT.test(control.type)) return false;
  let pattern: RegExp;
  try {
    pattern = new RegExp(`^(?:${new RegExp(source, "v").source})$`, "v");
  } catch (error) {
    if (badPatterns.get(control) !== source)
      logFor(
        control,
        "error",
        `Pattern attribute value ${source} is not a valid regular expression: Uncaught ${String(error)}`,
      );
    badPatterns.set(control, source);
    return false;
  }
  return (
    !valuesOf(control).every((value) => pattern.test(value)) && "Please match the requested format."
  );
}

/** Length limits apply only to what the user has typed. */
function lengthRule(attribute: string, sign: number, verb: string, direction: string): Rule {
  return (control) => {
    const limit = Number.parseInt(control.getAttribute(attribute) ?? "");
    const length = typedText(control) === undefined ? 0 : control.value.length;
    const isTyped = length > 0 && control.type !== "number";
    const using = `${length} character${length === 1 ? "" : "s"}`;
    return (
      isTyped &&
      limit >= 0 &&
      Math.sign(length - limit) === sign &&
      `Please ${verb} this text to ${limit} characters or ${direction} (you are currently using ${using}).`
    );
  };
}

function limitMessage(
  control: Control,
  attribute: string,
  ofNumber: string,
  ofTime: string,
): string {
  const limit = control.getAttribute(attribute)!;
  const isOnly = control.getAttribute("min") === control.getAttribute("max");
  if (control.type === "number")
    return `Value must be ${isOnly ? "" : `${ofNumber} than or equal to `}${limit}.`;
  if (control.type !== "date") return UNKNOWN_MESSAGE;
  return `Value must be ${limit.replace(/(\d+)-(\d+)-(\d+)/, "$2/$3/$1")} or ${ofTime}.`;
}

/** In the order in which Chromium picks the message. */
const RULES: Record<string, Rule> = {
  customError: (control) => customMessages.get(control),
  badInput: (control) =>
    control.type === "number"
      ? !control.value && !!typedText(control) && "Please enter a number."
      : isHalfEntered(control) &&
        "Please enter a valid value. The field is incomplete or has an invalid date.",
  valueMissing,
  typeMismatch: (control) =>
    control.type === "email"
      ? valuesOf(control).map(emailFault).find(Boolean)
      : control.type === "url" &&
        !!control.value &&
        !URL.canParse(control.value) &&
        "Please enter a URL.",
  patternMismatch,
  tooLong: lengthRule("maxlength", 1, "shorten", "less"),
  tooShort: lengthRule("minlength", -1, "lengthen", "more"),
  rangeUnderflow: (control) =>
    measure(control).isLow && limitMessage(control, "min", "greater", "later"),
  rangeOverflow: (control) =>
    measure(control).isHigh && limitMessage(control, "max", "less", "earlier"),
  stepMismatch(control) {
    const { value, base, step } = measure(control);
    const steps = (value - base) / step;
    if (!(Math.abs(steps - Math.round(steps)) > 1e-7)) return false;
    if (control.type !== "number") return UNKNOWN_MESSAGE;
    const nearest = [Math.floor, Math.ceil].map((round) =>
      Number((base + round(steps) * step).toPrecision(15)),
    );
    return `Please enter a valid value. The two nearest valid values are ${nearest.join(" and ")}.`;
  },
};

export function willValidate(element: Element): element is Control {
  if (isCustomControl(element))
    return !element.hasAttribute("readonly") && !isNativelyDisabled(element);
  if (!/^(button|input|select|textarea)$/.test(element.localName)) return false;
  const isReadOnly =
    !/^(button|select)$/.test(element.localName) && element.hasAttribute("readonly");
  if (isReadOnly || /^(hidden|button|reset|image)$/.test((element as Control).type)) return false;
  return !isNativelyDisabled(element) && !lineage(element).some((each) => isTag(each, "datalist"));
}

function faultOf(control: Control): string {
  if (isCustomControl(control)) return customControls.get(control)?.message ?? "";
  for (const rule of Object.values(RULES)) {
    const message = rule(control);
    if (message) return message;
  }
  return "";
}

export function isInvalid(element: Element): boolean {
  if (isTag(element, "form")) return controlsOf(element).some(isInvalid);
  if (isTag(element, "fieldset")) return [...element.querySelectorAll("*")].some(isInvalid);
  return willValidate(element) && !!faultOf(element);
}

/** Undefined for a control without limits. */
export function isInRange(element: Element): boolean | undefined {
  const isLimited = element.hasAttribute("min") || element.hasAttribute("max");
  if (!isLimited || !willValidate(element) || !SCALES[element.type]) return undefined;
  const { isLow, isHigh } = measure(element);
  return !isLow && !isHigh;
}

/** A form-associated custom element needs `ElementInternals` for its value and validity. A harness lacks that. */
export function refuseCustomControls(form: Element): void {
  const custom =
    !customControlTags.has(form.ownerDocument) &&
    [...form.querySelectorAll("*")].find(isCustomControl);
  if (custom) unsupported(`The form-associated custom element <${custom.localName}>`);
}

/** Fires `invalid` on each invalid control. With `reports`, focuses the first whose event was not cancelled. */
export function validate(subject: Element, reports: boolean): boolean {
  if (isTag(subject, "form")) refuseCustomControls(subject);
  const invalid = (isTag(subject, "form") ? controlsOf(subject) : [subject]).filter(isInvalid);
  const unhandled = invalid.filter((control) => fireAt(control, "invalid", { cancelable: true }));
  const anchors = reports ? unhandled.map((each) => customControls.get(each)?.anchor ?? each) : [];
  const first = anchors.find(focusableArea);
  if (first) focus(first);
  for (const control of anchors.filter((each) => !focusableArea(each)))
    logFor(
      control,
      "error",
      `An invalid form control with name='${control.getAttribute("name") ?? ""}' is not focusable.`,
    );
  return !invalid.length;
}

/** Returns a live `ValidityState`, as a browser does. */
export function validityOf(control: Control): object {
  const isCustom = isCustomControl(control);
  const flags = Object.entries(RULES).map(([name, rule]) => [
    name,
    {
      get: () => !!(isCustom ? customControls.get(control)?.faults.includes(name) : rule(control)),
      enumerable: true,
    },
  ]);
  const valid = { get: () => !faultOf(control), enumerable: true };
  return Object.defineProperties({}, { ...Object.fromEntries(flags), valid });
}

export function installValidity(window: DomWindow): void {
  const checks = {
    checkValidity: (self: Element) => validate(self, false),
    reportValidity: (self: Element) => validate(self, true),
  };
  defineMethods<Element>(window.HTMLFormElement.prototype, checks);
  const { HTMLButtonElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement } = window;
  for (const { prototype } of [
    HTMLButtonElement,
    HTMLInputElement,
    HTMLSelectElement,
    HTMLTextAreaElement,
  ]) {
    defineMethods<Control>(prototype, {
      ...checks,
      setCustomValidity: (self, message: unknown) => void customMessages.set(self, String(message)),
    });
    defineAccessor<Control, object>(prototype, "validity", validityOf);
    defineAccessor<Control, boolean>(prototype, "willValidate", willValidate);
    defineAccessor<Control, string>(prototype, "validationMessage", (self) => {
      const message = willValidate(self) ? faultOf(self) : "";
      return message === UNKNOWN_MESSAGE && !customMessages.get(self)
        ? unsupported(`This validation message of a ${self.type} input`)
        : message;
    });
  }
  window.addEventListener(
    "change",
    (event) => touched.add((event.composedPath()[0] ?? event.target) as Element),
    true,
  );
}
