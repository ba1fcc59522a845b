/** Keys in a date or time input, whose parts are those of American English. */

import { approximate } from "../base/capabilities";
import { unsupported } from "../base/errors";
import { windowOf } from "../base/patch";
import { isTag } from "../base/tree";
import { layoutOf } from "../layout/geometry";
import { fireInputAndChange } from "./events";
import { setValue } from "./text-fields";
import { sanitized } from "./value-sanitization";

type Part = "month" | "day" | "year" | "hour" | "minute" | "half";

interface Entry {
  values: Partial<Record<Part, number>>;
  /** The input's `value` that corresponds to `values`. */
  reported: string;
  /** One past the last part is the button that opens the picker. */
  index: number;
  digits: string;
  isClicked?: boolean;
}

const DATE: Part[] = ["month", "day", "year"];
const TIME: Part[] = ["hour", "minute", "half"];
const PARTS: Record<string, Part[] | undefined> = {
  date: DATE,
  time: TIME,
  "datetime-local": [...DATE, ...TIME],
};
const LIMITS = {
  month: [1, 12],
  day: [1, 31],
  year: [1, 275_760],
  hour: [1, 12],
  minute: [0, 59],
  half: [0, 1],
};
/** The middle of an input this wide is past its parts, so a click there selects the first part. */
const WIDE = 360;

const entries = new WeakMap<Element, Entry>();

export const isDateField = (element: Element): element is HTMLInputElement =>
  isTag(element, "input") && /date|time|month|week/.test(element.type);

function entryOf(input: HTMLInputElement): Entry {
  const known = entries.get(input);
  if (known?.reported === input.value) return known;
  const [year, month, day] = /^(\d+)-(\d+)-(\d+)/.exec(input.value)?.slice(1).map(Number) ?? [];
  const [hours, minute] = /(\d\d):(\d\d)/.exec(input.value)?.slice(1).map(Number) ?? [];
  const time =
    hours === undefined ? {} : { hour: hours % 12 || 12, minute, half: Number(hours >= 12) };
  const entry = {
    index: 0,
    digits: "",
    ...known,
    values: { year, month, day, ...time },
    reported: input.value,
  };
  return entries.set(input, entry).get(input)!;
}

/** Call it as the input gets the focus. */
export function enterDateField(input: HTMLInputElement, way: "start" | "end" | "click"): void {
  const index = way === "end" ? (PARTS[input.type]?.length ?? 0) : 0;
  Object.assign(entryOf(input), { index, digits: "", isClicked: way === "click" });
}

export const isHalfEntered = (input: Element): boolean =>
  entries.has(input) &&
  isDateField(input) &&
  !input.value &&
  Object.values(entryOf(input).values).some((value) => value !== undefined);

function store(input: HTMLInputElement, entry: Entry, part: Part, value: number | undefined): void {
  entry.values[part] = value;
  const { year, month, day, hour = NaN, minute, half = NaN } = entry.values;
  const pad = (number: number | undefined, length = 2): string =>
    String(number).padStart(length, "0");
  const [date, time] = [
    `${pad(year, 4)}-${pad(month)}-${pad(day)}`,
    `${pad((hour % 12) + half * 12)}:${pad(minute)}`,
  ];
  const before = input.value;
  // An incomplete value is invalid, and empties the input.
  setValue(input, sanitized(input, { date, time }[input.type] ?? `${date}T${time}`));
  entry.reported = input.value;
  if (input.value !== before) fireInputAndChange(input);
}

/** Returns false for a key that the input does not handle. */
export function pressInDateField(
  input: HTMLInputElement,
  key: string,
  isShifted: boolean,
): boolean {
  if (!/^([\dap]|Tab|Backspace|Delete|Arrow.*)$/i.test(key)) return false;
  const [parts, entry, layout] = [PARTS[input.type], entryOf(input), layoutOf(input)];
  if (!layout && key === "Tab") return false;
  const hasSeconds = Number(input.step) % 60 > 0 || /:.*:/.test(input.value);
  if (
    !parts ||
    !layout ||
    (hasSeconds && parts !== DATE) ||
    windowOf(input).navigator.language !== "en-US"
  )
    unsupported(`${key} in an input of type ${input.type}`);
  if (entry.isClicked) {
    approximate("hit-testing");
    if ((layout.frameOf(input)?.width ?? 0) < WIDE)
      unsupported("Keys in the part of a date or time that a click has chosen");
  }
  const goTo = (index: number): void => void Object.assign(entry, { index, digits: "" });
  if (/^(Tab|ArrowLeft|ArrowRight)$/.test(key)) {
    const index = entry.index + (key === "ArrowLeft" || (key === "Tab" && isShifted) ? -1 : 1);
    const isInside = index >= 0 && index < parts.length + Number(key === "Tab" && !input.readOnly);
    if (isInside) goTo(index);
    return isInside;
  }
  const part = parts[entry.index];
  if (!part || input.readOnly) return true;
  const [min, most] = LIMITS[part];
  const max = part === "year" && /^\d{4}-/.test(input.max) ? 9999 : most;
  if (key.startsWith("Arrow")) {
    const value = entry.values[part] ?? unsupported(`${key} in an empty part of a date or time`);
    const count = max - min + 1;
    store(input, entry, part, ((value - min + (key === "ArrowUp" ? 1 : count - 1)) % count) + min);
  } else if (key.length > 1) {
    goTo(entry.index);
    store(input, entry, part, undefined);
  } else if (part === "half") {
    if (/[ap]/i.test(key)) store(input, entry, part, Number(/p/i.test(key)));
  } else if (/\d/.test(key)) {
    const digits = (entry.digits += key);
    const value =
      part === "hour" && Number(digits) > 12 ? Number(digits) % 12 : Math.min(Number(digits), max);
    if (digits.length >= String(max).length || Number(digits) * 10 > max)
      goTo(Math.min(entry.index + 1, parts.length - 1));
    store(input, entry, part, value < min ? undefined : value);
  }
  return true;
}
