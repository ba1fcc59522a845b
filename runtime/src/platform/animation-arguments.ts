/** The timings and keyframes that Web Animations refuse with a TypeError. */

import type { DomWindow } from "../base/patch";

type Fields = Record<string, unknown>;

const EASING =
  /^(linear|ease(-in)?(-out)?|step-(start|end)|steps\(\s*[1-9]\d*\s*(,\s*(jump-(none|both)|(jump-)?(start|end))\s*)?\)|linear\(.+,.+\))$/s;

function isEasing(value: unknown): boolean {
  const text = String(value).trim().toLowerCase();
  const points = /^cubic-bezier\((.*)\)$/s.exec(text)?.[1];
  if (points === undefined) return EASING.test(text);
  if (points.includes("calc(")) return true;
  const numbers = points.split(",").map((each) => Number(each.trim() || NaN));
  return (
    numbers.length === 4 &&
    numbers.every((each, index) => (index % 2 ? Number.isFinite(each) : each >= 0 && each <= 1))
  );
}

const isFinite = (value: unknown): boolean => Number.isFinite(Number(value));
const oneOf = (words: string) => (value: unknown) => words.split(" ").includes(String(value));
const composite = oneOf("replace add accumulate auto");
const TIMING = {
  duration: (value: unknown) => value === "auto" || (typeof value === "number" && value >= 0),
  delay: isFinite,
  endDelay: isFinite,
  iterations: (value: unknown) => Number(value) >= 0,
  iterationStart: (value: unknown) => isFinite(value) && Number(value) >= 0,
  direction: oneOf("normal reverse alternate alternate-reverse"),
  fill: oneOf("none forwards backwards both auto"),
  easing: isEasing,
  composite,
};

function check(
  window: DomWindow,
  fields: Fields,
  rules: Record<string, (value: unknown) => boolean>,
): void {
  for (const [name, isValid] of Object.entries(rules))
    if (!isValid(fields[name]) && fields[name] !== undefined)
      throw new window.TypeError(`'${String(fields[name])}' is not a valid value for ${name}`);
}

export function checkTiming(window: DomWindow, timing: object): void {
  check(window, timing as Fields, TIMING);
}

export function checkedFrames(window: DomWindow, frames: Fields[]): Fields[] {
  let last = 0;
  // Offsets rise from 0 to 1.
  const offset = (value: unknown): boolean =>
    value === null || value === undefined || (last <= (last = Number(value)) && last <= 1);
  for (const frame of frames) check(window, frame, { easing: isEasing, composite, offset });
  return frames;
}
