/** Value sanitization. jsdom ignores a slider's steps; happy-dom misses more, and blanks a date out of range. */

import { wrapSetter, type DomWindow } from "../base/patch";
import { logFor } from "./console";
import { library } from "./library";

type Cleaner = (text: string, input: HTMLInputElement) => string;

const FLOAT = /^-?(\d+|\d*\.\d+)(e[+-]?\d+)?$/i;
const TIME = /^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,3})?)?$/;

function isDate(text: string): boolean {
  const [year, month, day] = text.split("-").map(Number);
  // The calendar repeats every 400 years.
  const date = new Date(Date.UTC(2000 + (year % 400), month - 1, day));
  return /^\d{4,}-\d\d-\d\d$/.test(text) && year > 0 && date.getUTCMonth() === month - 1;
}

function isWeek(text: string): boolean {
  const [year, week] = text.split("-W").map(Number);
  const isThursday = (month: number, day: number): boolean =>
    new Date(Date.UTC(year, month, day)).getUTCDay() === 4;
  const weeks = isThursday(0, 1) || isThursday(11, 31) ? 53 : 52;
  return /^\d{4,}-W\d\d$/.test(text) && week >= 1 && week <= weeks;
}

function range(given: string, input: HTMLInputElement): string {
  const number = (text: string, otherwise: number): number =>
    FLOAT.test(text) ? Number(text) : otherwise;
  const min = number(input.min, 0);
  const max = Math.max(min, number(input.max, 100));
  const value = Math.min(max, Math.max(min, number(given, (min + max) / 2)));
  if (input.step === "any") return String(value);
  const step = Math.max(number(input.step, 1), 0) || 1;
  const base = number(input.min, number(input.getAttribute("value") ?? "", 0));
  const nearest = base + Math.round((value - base) / step) * step;
  return String(Number((nearest > max ? nearest - step : nearest).toPrecision(15)));
}

const only =
  (isValid: (text: string) => boolean): Cleaner =>
  (text) =>
    isValid(text) ? text : "";

const CLEANERS: Record<string, Cleaner | undefined> = {
  range,
  number: only((text) => FLOAT.test(text)),
  date: only(isDate),
  month: only((text) => isDate(`${text}-01`)),
  week: only(isWeek),
  time: only((text) => TIME.test(text)),
  "datetime-local"(text) {
    const [date, time = ""] = text.split(/[T ]/);
    return isDate(date) && TIME.test(time)
      ? `${date}T${time.replace(/\.0+$|(?<=\.\d*[1-9])0+$/, "").replace(/(?<=:\d\d):00$/, "")}`
      : "";
  },
  color: (text) => (/^#[\da-f]{6}$/i.test(text) ? text.toLowerCase() : "#000000"),
  url: (text) => text.replace(/[\r\n]/g, "").trim(),
  email: (text, { multiple }) =>
    text.replace(multiple ? /[\r\n]|\s+(?=,)|(?<=,)\s+/g : /[\r\n]/g, "").trim(),
};

const FORMATS: Record<string, string | undefined> = {
  date: "yyyy-MM-dd",
  month: "yyyy-MM",
  week: "yyyy-Www",
  time: "HH:mm",
  "datetime-local": "yyyy-MM-ddThh:mm",
};

export const sanitized = (input: HTMLInputElement, text: string): string =>
  CLEANERS[input.type]?.(text, input) ?? text;

export function warnIfMalformed(input: HTMLInputElement, text: string): void {
  const { type } = input;
  if (!text || !(type === "number" || FORMATS[type]) || sanitized(input, text)) return;
  const fault = FORMATS[type]
    ? `does not conform to the required format, "${FORMATS[type]}"`
    : "cannot be parsed, or is out of range";
  logFor(input, "warning", `The specified value "${text}" ${fault}.`);
}

const corrected = new WeakSet<object>();

export function cleanValues({ HTMLInputElement: { prototype } }: DomWindow): void {
  if (corrected.has(prototype)) return;
  corrected.add(prototype);
  wrapSetter(prototype, "value", (self: HTMLInputElement, set, value) => {
    set(value);
    const text = String(value ?? "");
    warnIfMalformed(self, text);
    // A slider keeps what its limits allowed when the value was set.
    if (CLEANERS[self.type])
      library.storeValue?.(self, self.type === "range" ? range(text, self) : text);
  });
  const stored = Object.getOwnPropertyDescriptor(prototype, "value")!.get!;
  Object.defineProperty(prototype, "value", {
    get(this: HTMLInputElement) {
      return sanitized(this, stored.call(this));
    },
  });
}
