/** The errors that Chromium logs for SVG attributes that it cannot parse, such as a chart's NaN. */

import { logFor } from "../dom/console";
import { watchElements } from "./element-hooks";

/** For an invalid value, returns the problem and its offset. */
type Check = (text: string) => [string, number] | undefined;

const SVG = "http://www.w3.org/2000/svg";
const GARBAGE = "Trailing garbage";
const NUMBER = String.raw`[+-]?(?:\d*\.\d+|\d+(?!\.))(?:[eE][+-]?\d+)?`;
const LENGTH = String.raw`(?:${NUMBER}(?:%|p[xtc]|r?(?:em|ex|ch|lh|ic|cap)|[cm]m|in|q|(?:[sld]?v|cq)(?:[whib]|min|max))?|(?:calc|min|max|clamp|var|env)\(.*\))`;
const [ONE_LENGTH, LENGTHS, FRACTION] = [
  LENGTH,
  String.raw`(?:${LENGTH}(?:[\s,]+|$))*`,
  `${NUMBER}%?`,
].map((source) => new RegExp(String.raw`^\s*${source}\s*$`, "is"));
const NEXT_NUMBER = new RegExp(String.raw`\s*${NUMBER}\s*,?\s*`, "y");
const NEXT_FLAG = /[01]\s*,?\s*/y;
const PATH_ARGUMENTS: Record<string, number | undefined> = {
  m: 2,
  l: 2,
  t: 2,
  h: 1,
  v: 1,
  c: 6,
  s: 4,
  q: 4,
  a: 7,
  z: 0,
};
const TRANSFORM_ARGUMENTS: Record<string, number[]> = {
  matrix: [6],
  translate: [1, 2],
  scale: [1, 2],
  rotate: [1, 3],
  skewX: [1],
  skewY: [1],
};

class Scanner {
  at = 0;
  readonly text: string;
  constructor(text: string) {
    this.text = text;
    this.take(/\s*/y);
  }
  get isDone(): boolean {
    return this.at >= this.text.length;
  }
  take(token: RegExp): string | undefined {
    token.lastIndex = this.at;
    const found = token.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }
  /** Consumes up to `most` numbers, and returns the count. */
  numbers(most = Infinity): number {
    let count = 0;
    while (count < most && this.take(NEXT_NUMBER)) count++;
    return count;
  }
}

const path: Check = (text) => {
  const scanner = new Scanner(text);
  if (!/^\s*(m|$)/i.test(text)) return ["moveto path command ('M' or 'm')", scanner.at];
  for (let command = ""; !scanner.isDone; ) {
    const next = scanner.take(/[mlthvcsqaz]\s*/iy)?.[0].toLowerCase();
    if (!next && (command === "z" || !/[\d.+-]/.test(text[scanner.at])))
      return ["path command", scanner.at];
    command = next ?? command;
    for (let index = 0; index < PATH_ARGUMENTS[command]!; index++) {
      const isFlag = command === "a" && (index === 3 || index === 4);
      if (!scanner.take(isFlag ? NEXT_FLAG : NEXT_NUMBER))
        return [isFlag ? "arc flag ('0' or '1')" : "number", scanner.at];
    }
  }
  return undefined;
};

const transform: Check = (text) => {
  for (const scanner = new Scanner(text); !scanner.isDone; ) {
    const name = scanner.take(/(matrix|translate|scale|rotate|skew[XY])\s*\(/y)?.replace(/\W+/, "");
    if (!name) return ["transform function", scanner.at];
    const [counts, count] = [
      TRANSFORM_ARGUMENTS[name],
      scanner.numbers(TRANSFORM_ARGUMENTS[name].at(-1)),
    ];
    if (!counts.includes(count)) return ["number", scanner.at];
    if (text.slice(0, scanner.at).trimEnd().endsWith(",")) return [GARBAGE, scanner.at];
    if (!scanner.take(/\)\s*,?\s*/y)) return ["')'", scanner.at];
  }
  return undefined;
};

const numbers =
  (fits: (count: number) => boolean): Check =>
  (text) => {
    const scanner = new Scanner(text);
    return fits(scanner.numbers()) && scanner.isDone ? undefined : ["number", scanner.at];
  };
const matching =
  (form: RegExp, expected: string): Check =>
  (text) =>
    form.test(text) ? undefined : [expected, 0];
const length = matching(ONE_LENGTH, "length");

/** Each entry has tags, their attributes, and the check for those attributes' values. */
const RULES: [string, string, Check][] = [
  ["svg rect image use foreignObject pattern mask filter", "x y width height", length],
  ["circle radialGradient", "cx cy r", length],
  ["ellipse", "cx cy", length],
  ["ellipse rect", "rx ry", length],
  ["line linearGradient", "x1 y1 x2 y2", length],
  ["text tspan", "x y dx dy", matching(LENGTHS, "length")],
  ["stop", "offset", matching(FRACTION, "number or percentage")],
  ["path", "d", path],
  ["polygon polyline", "points", numbers(() => true)],
  ["svg symbol marker pattern", "viewBox", numbers((count) => count === 4)],
  [
    "svg g a path rect circle ellipse line polygon polyline text image use foreignObject clipPath",
    "transform",
    transform,
  ],
  ["linearGradient radialGradient", "gradientTransform", transform],
  ["pattern", "patternTransform", transform],
];
const CHECKS = new Map(
  RULES.flatMap(([tags, names, check]) =>
    tags
      .split(" ")
      .flatMap((tag) => names.split(" ").map((name) => [`${tag} ${name}`, check] as const)),
  ),
);
const ATTRIBUTES = new Set(RULES.flatMap(([, names]) => names.split(" ")));
const CONTEXT = 16;

function faultOf(name: string, text: string, check: Check): string | undefined {
  const [expected, at = 0] = check(text) ?? [];
  if (!expected) {
    const sizes =
      name === "viewBox"
        ? text
            .trim()
            .split(/[\s,]+/)
            .slice(2)
        : /^(width|height|r[xy]?)$/.test(name)
          ? [text]
          : [];
    return sizes.some((size) => Number.parseFloat(size) < 0)
      ? `A negative value is not valid. ("${text}")`
      : undefined;
  }
  const [start, end] = [Math.max(0, at - CONTEXT), at + CONTEXT];
  const shown = `${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  if (expected === GARBAGE) return `${GARBAGE}, "${shown}".`;
  return `${at < text.length ? "" : "Unexpected end of attribute. "}Expected ${expected}, "${shown}".`;
}

export function checkSvgAttributes(document: Document): void {
  watchElements(document, "*", {
    changed(element, name) {
      if (!ATTRIBUTES.has(name) || element.namespaceURI !== SVG) return;
      const [check, text] = [
        CHECKS.get(`${element.localName} ${name}`),
        element.getAttribute(name),
      ];
      const fault = check && text !== null && faultOf(name, text, check);
      if (fault)
        logFor(element, "error", `Error: <${element.localName}> attribute ${name}: ${fault}`);
    },
  });
}
