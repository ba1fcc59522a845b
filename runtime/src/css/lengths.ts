/** Turns a CSS length, with `calc()` and its like, into pixels. */

/** What relative units refer to. */
export interface Basis {
  em: number;
  rem: number;
  /** What 100% is, if that is known. */
  whole: number | undefined;
  viewport: { innerWidth: number; innerHeight: number };
}

const FIXED: Record<string, number | undefined> = {
  "": 1,
  px: 1,
  pt: 4 / 3,
  in: 96,
  cm: 96 / 2.54,
  mm: 96 / 25.4,
};
const TOKEN = /(?<![\w)%])[+-]?\d*\.?\d+(?:e-?\d+)?[a-z%]*|[a-z-]*\(|\S/g;

function unitOf(unit: string, { em, rem, whole = NaN, viewport }: Basis): number {
  const [width, height] = [viewport.innerWidth / 100, viewport.innerHeight / 100];
  const relative: Record<string, number | undefined> = {
    em,
    rem,
    ch: em / 2,
    ex: em / 2,
    lh: em * 1.2,
    "%": whole / 100,
    vw: width,
    vh: height,
    vmin: Math.min(width, height),
    vmax: Math.max(width, height),
  };
  return relative[unit.replace(/^([dsl]v|cq)/, "v")] ?? NaN;
}

/** Undefined for a keyword, and for a percentage of something unknown. */
export function toPixels(length: string | undefined, basis: Basis): number | undefined {
  if (!length || length === "auto") return undefined;
  const plain = Number(length.endsWith("px") ? length.slice(0, -2) : length);
  if (!Number.isNaN(plain)) return plain;
  const tokens = length.match(TOKEN) ?? [];
  let at = 0;
  const operand = (): number => {
    const token = tokens[at++] ?? "";
    if (!token.endsWith("(")) {
      const unit = /[a-z%]*$/.exec(token)![0];
      return Number.parseFloat(token) * (FIXED[unit] ?? unitOf(unit, basis));
    }
    const values = [sum()];
    while (tokens[at++] === ",") values.push(sum());
    if (token === "clamp(") return Math.max(values[0], Math.min(values[1], values[2]));
    return token === "min(" ? Math.min(...values) : Math.max(...values);
  };
  const product = (): number => {
    let value = operand();
    while (tokens[at] === "*" || tokens[at] === "/")
      value = tokens[at++] === "*" ? value * operand() : value / operand();
    return value;
  };
  const sum = (): number => {
    let value = product();
    while (tokens[at] === "+" || tokens[at] === "-")
      value += (tokens[at++] === "+" ? 1 : -1) * product();
    return value;
  };
  const pixels = operand();
  return Number.isFinite(pixels) ? pixels : undefined;
}
