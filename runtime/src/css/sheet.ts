/** Reduces a style sheet to the flat list of rules that can change what a test sees. */

import {
  type AtRule,
  type Container,
  type Declaration,
  type Rule as RuleNode,
  parse,
} from "postcss";

import { compileSelectors, type Selector, type SelectorEngine } from "./selector";

export interface Setting {
  property: string;
  value: string;
  important: boolean;
}

export interface Rule {
  selector: Selector;
  settings: Setting[];
  /** Media queries, all of which must match. */
  media: string[];
  /** The cascade layer's dotted name, or empty. */
  layer: string;
}

export interface Sheet {
  /** Layer names, in order of appearance. */
  layers: string[];
  rules: Rule[];
  /** Rules that set custom properties. They are many, and read only on demand. */
  variables: Rule[];
  keyframes: string[];
}

interface Scope {
  selectors: string[];
  media: string[];
  layer: string;
  /** The properties to keep. */
  wanted: RegExp;
  engine: SelectorEngine;
}

// What the page runtime reads to tell whether an element shows and takes up room.
export const TRACKED = new RegExp(
  `^(${[
    "display|visibility|pointer-events|content|position|float|opacity|overflow(-[xy])?|white-space|text-transform",
    "(min-|max-)?(width|height)|aspect-ratio|flex(-grow)?|inset(-block|-inline)?|top|bottom|left|right",
    "z-index|transform|translate|scale|clip-path",
    "padding(-top|-bottom|-block.*)?|border(-top|-bottom)?(-width)?",
  ].join("|")})$`,
);
// Feature queries are taken to hold, but for those that sniff for another browser.
export const NOT_CHROMIUM = /^\s*not\b|-moz-|-ms-|-webkit-(hyphens|touch-callout)|-apple-/;

// The names of variables and animations mind case.
const IS_KEYWORD = /^(?!--|animation|transition)[\w-]+:[a-z-]+$/i;

function setting({ prop, value, important }: Declaration): Setting {
  return {
    property: prop.startsWith("--") ? prop : prop.toLowerCase(),
    value: IS_KEYWORD.test(`${prop}:${value.trim()}`) ? value.trim().toLowerCase() : value.trim(),
    important: !!important,
  };
}

function nest(parents: string[], { selectors }: RuleNode): string[] {
  if (!parents.length) return selectors;
  const parent =
    parents.length === 1 && !/[\s>+~]/.test(parents[0] ?? "")
      ? parents[0]
      : `:is(${parents.join(",")})`;
  const ampersand = /(?<!\\)&/g;
  return selectors.map((own) =>
    own.search(ampersand) < 0 ? `${parent} ${own}` : own.replace(ampersand, () => parent ?? ""),
  );
}

let anonymousLayers = 0;

/** The scope inside an at-rule; undefined when its content never applies. */
function enter({ name, params }: AtRule, scope: Scope, sheet: Sheet): Scope | undefined {
  switch (name.toLowerCase()) {
    case "media":
      return { ...scope, media: [...scope.media, params] };
    case "container":
      // Without layout, the viewport stands in for the container.
      return { ...scope, media: [...scope.media, params.replace(/^(?!not\b)[\w-]+\s+/, "")] };
    case "supports":
      return NOT_CHROMIUM.test(params) ? undefined : scope;
    case "keyframes":
    case "-webkit-keyframes":
      sheet.keyframes.push(params);
      return undefined;
    case "layer": {
      const names = (params || `#${anonymousLayers++}`)
        .split(",")
        .map((own) => `${scope.layer}.${own.trim()}`);
      sheet.layers.push(...names);
      return { ...scope, layer: names[0] ?? "" };
    }
    default:
      return undefined;
  }
}

function collect(container: Container, scope: Scope, sheet: Sheet): void {
  let pending: Setting[] = [];
  const flush = (): void => {
    const tracked = pending.filter(({ property }) => scope.wanted.test(property));
    const custom = pending.filter(({ property }) => property.startsWith("--"));
    pending = [];
    if (!scope.selectors.length || tracked.length + custom.length === 0) return;
    for (const selector of compileSelectors(scope.selectors.join(","), scope.engine)) {
      const { media, layer } = scope;
      if (tracked.length) sheet.rules.push({ selector, settings: tracked, media, layer });
      if (custom.length) sheet.variables.push({ selector, settings: custom, media, layer });
    }
  };
  for (const node of container.nodes ?? []) {
    if (node.type === "decl") pending.push(setting(node));
    if (node.type !== "rule" && node.type !== "atrule") continue;
    flush();
    const inner =
      node.type === "rule"
        ? { ...scope, selectors: nest(scope.selectors, node) }
        : enter(node, scope, sheet);
    if (inner) collect(node, inner, sheet);
  }
  flush();
}

// Each page load brings the same sheets again.
const sheets = new Map<RegExp, Map<string, Sheet>>();

export function parseSheet(css: string, engine: SelectorEngine, wanted = TRACKED): Sheet {
  const parsed = sheets.get(wanted) ?? sheets.set(wanted, new Map()).get(wanted)!;
  let sheet = parsed.get(css);
  if (!sheet) {
    sheet = { layers: [], rules: [], variables: [], keyframes: [] };
    const scope = { selectors: [], media: [], layer: "", wanted, engine };
    collect(parse(css, { map: false }), scope, sheet);
    parsed.set(css, sheet);
  }
  return sheet;
}

/** The settings of a `style` attribute. */
export function inlineSettings({ style }: HTMLElement): Setting[] {
  return Array.from({ length: style.length }, (_, index) => {
    const property = style[index] ?? "";
    return {
      property,
      value: style.getPropertyValue(property),
      important: !!style.getPropertyPriority(property),
    };
  });
}
