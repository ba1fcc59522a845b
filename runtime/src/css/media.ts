/** Evaluates media queries, for style sheets and for `matchMedia`. */

import type { CssNode } from "css-tree";
import parse from "css-tree/parser";

/** The device that media queries are evaluated against. The field names match Playwright's options. */
export interface Device {
  width: number;
  height: number;
  screen?: { width: number; height: number };
  viewport?: { width: number; height: number } | null;
  isMobile?: boolean;
  deviceScaleFactor?: number;
  hasTouch?: boolean;
  colorScheme?: string | null;
  reducedMotion?: string | null;
  forcedColors?: string | null;
  contrast?: string | null;
  media?: string | null;
}

type Value = number | string | undefined;

const UNITS: Record<string, number> = {
  px: 1,
  em: 16,
  rem: 16,
  pt: 4 / 3,
  dppx: 1,
  x: 1,
  dpi: 1 / 96,
};
const OFF: Value[] = [undefined, 0, "none", "no-preference"];

function feature(name: string, device: Device): Value {
  // A phone lays a page out wider than its screen.
  const screen = device.screen ?? ((device.isMobile && device.viewport) || device);
  const { width, height } = name.startsWith("device-") ? screen : device;
  const features: Record<string, Value> = {
    width,
    height,
    "inline-size": width,
    "block-size": height,
    "aspect-ratio": width / height,
    orientation: height >= width ? "portrait" : "landscape",
    resolution: device.deviceScaleFactor ?? 1,
    "pixel-ratio": device.deviceScaleFactor ?? 1,
    hover: device.hasTouch ? "none" : "hover",
    pointer: device.hasTouch ? "coarse" : "fine",
    color: 8,
    scripting: "enabled",
    "display-mode": "browser",
    "prefers-color-scheme": device.colorScheme === "dark" ? "dark" : "light",
    "prefers-reduced-motion": device.reducedMotion ?? "no-preference",
    "prefers-contrast": device.contrast ?? "no-preference",
    "forced-colors": device.forcedColors ?? "none",
  };
  return features[name.replace(/^(any|device)-/, "")];
}

function valueOf(node: CssNode | null, device: Device): Value {
  switch (node?.type) {
    case "Number":
      return Number(node.value);
    case "Dimension":
      return Number(node.value) * (UNITS[node.unit.toLowerCase()] ?? NaN);
    case "Ratio":
      return Number(valueOf(node.left, device)) / Number(valueOf(node.right, device) ?? 1);
    case "Identifier":
      return feature(node.name, device) ?? node.name;
    case "Function":
      return node.name === "calc" ? sum(node.children.toArray(), device) : undefined;
    default:
      return undefined;
  }
}

/** Breakpoints such as `calc(48em - 1px)`. */
function sum(terms: CssNode[], device: Device): number {
  let total = 0;
  let sign = 1;
  for (const term of terms) {
    if (term.type === "Operator") sign = { "+": 1, "-": -1 }[term.value.trim()] ?? NaN;
    else total += sign * Number(valueOf(term, device));
  }
  return total;
}

function compare(left: Value, operator: string, right: Value): boolean {
  if (left === right) return left !== undefined && operator.endsWith("=");
  return operator.startsWith("<")
    ? Number(left) < Number(right)
    : operator.startsWith(">") && Number(left) > Number(right);
}

function holds(node: CssNode, device: Device): boolean {
  switch (node.type) {
    case "MediaQueryList":
      return node.children.isEmpty || node.children.some((query) => holds(query, device));
    case "MediaQuery": {
      const isForDevice = ["all", device.media ?? "screen"].includes(
        node.mediaType?.toLowerCase() ?? "all",
      );
      return (
        (isForDevice && (!node.condition || holds(node.condition, device))) !==
        (node.modifier === "not")
      );
    }
    case "Condition": {
      const parts = node.children.toArray();
      const words = parts.flatMap((part) =>
        part.type === "Identifier" ? [part.name.toLowerCase()] : [],
      );
      const results = parts
        .filter((part) => part.type !== "Identifier")
        .map((part) => holds(part, device));
      if (words.includes("not")) return !results[0];
      return words.includes("or") ? results.includes(true) : !results.includes(false);
    }
    case "Feature": {
      const [, bound, name = ""] =
        /^(?:-webkit-)?(min-|max-)?(.*)$/.exec(node.name.toLowerCase()) ?? [];
      const actual = feature(name, device);
      if (!node.value) return !OFF.includes(actual);
      const wanted =
        node.value.type === "Identifier" ? node.value.name : valueOf(node.value, device);
      return compare(actual, bound === "min-" ? ">=" : bound ? "<=" : "=", wanted);
    }
    case "FeatureRange": {
      const middle = valueOf(node.middle, device);
      return (
        compare(valueOf(node.left, device), node.leftComparison, middle) &&
        (!node.rightComparison ||
          compare(middle, node.rightComparison, valueOf(node.right, device)))
      );
    }
    default:
      return false;
  }
}

const parsed = new Map<string, CssNode | null>();

export function matchesMedia(query: string, device: Device): boolean {
  if (!parsed.has(query)) {
    try {
      parsed.set(query, parse(query.trim(), { context: "mediaQueryList" }));
    } catch {
      parsed.set(query, null); // As in a browser, a malformed query never matches.
    }
  }
  const tree = parsed.get(query);
  return !!tree && holds(tree, device);
}
