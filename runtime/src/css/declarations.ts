/** A block's declarations, with the relevant shorthands expanded. */

export interface Setting {
  property: string;
  value: string;
  important: boolean;
}

type Longhands = Record<string, string>;

export const SIDES = ["top", "right", "bottom", "left"];
const CORNERS = ["top-left", "top-right", "bottom-right", "bottom-left"];
/** Logical sides as physical sides, assuming left-to-right text. */
const LOGICAL: Longhands = {
  "block-start": "top",
  "block-end": "bottom",
  "inline-start": "left",
  "inline-end": "right",
  "inline-size": "width",
  "block-size": "height",
};
const CSS_WIDE = /^(inherit|initial|unset|revert(-layer)?)$/;
const LINE_STYLE = /^(none|hidden|dotted|dashed|solid|double|groove|ridge|inset|outset|auto)$/;
const LENGTH = /^([+-]?[\d.]|thin$|medium$|thick$|(calc|min|max|clamp)\()/;
const IMAGE = /^(url|(-webkit-)?image-set|[\w-]*gradient)\(/;
const BACKGROUND_WORD =
  /^(none|(no-)?repeat.*|space|round|scroll|fixed|local|top|right|bottom|left|center|cover|contain|auto|text|.*-box|.*\/[^)]*)$/;
/** A browser drops any other value, so an earlier declaration applies. */
const VALID: Record<string, RegExp | undefined> = {
  display:
    /^(none|contents|(inline-?)?(block|flex|grid|table)?|table-.*|flow-root|list-item|ruby.*|math|-webkit-(inline-)?(box|flex)|\w+ [\w-]+)$/,
  visibility: /^(visible|hidden|collapse)$/,
  position: /^(static|relative|absolute|fixed|sticky)$/,
};
// The names of variables, animations and fonts are case-sensitive.
const IS_KEYWORD = /^(?!--|animation|transition|font-family|container)[\w-]+:[a-z-]+$/i;
/** Marks the longhand of a shorthand that can be split only once its variables are known. */
const PENDING = "\0";

/** Splits at the separators outside strings and parentheses. */
export function split(value: string, separator = /\s/): string[] {
  const parts = [""];
  let depth = 0;
  for (const [token] of value.matchAll(/"(\\.|[^"])*"|'(\\.|[^'])*'|[\w.%#-]+|./gs)) {
    if (token === "(") depth++;
    if (token === ")") depth--;
    if (!depth && token.length === 1 && separator.test(token)) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

const named = (names: string[], values: string[]): Longhands =>
  Object.fromEntries(names.map((name, index) => [name, values[index]]));

const around =
  (pattern: string, places = SIDES) =>
  (value: string): Longhands => {
    const [top, right = top, bottom = top, left = right] = split(value);
    const names = places.map((place) => pattern.replace("*", place));
    return named(names, [top, right, bottom, left]);
  };

const pair =
  (...names: string[]) =>
  (value: string): Longhands => {
    const [first, second = first] = split(value);
    return named(names, [first, second]);
  };

const lines =
  (...prefixes: string[]) =>
  (value: string): Longhands => {
    const words = split(value);
    const style = words.find((word) => LINE_STYLE.test(word));
    const width = words.find((word) => LENGTH.test(word));
    const color = words.find((word) => word !== style && word !== width) ?? "currentcolor";
    const values = [width ?? "medium", style ?? "none", color];
    const each = (prefix: string): Longhands =>
      named([`${prefix}-width`, `${prefix}-style`, `${prefix}-color`], values);
    return Object.assign({}, ...prefixes.map(each));
  };

function flex(value: string): Longhands {
  const words = split({ none: "0 0 auto", auto: "1 1 auto" }[value] ?? value);
  const [grow = "1", shrink = "1", zero] = words.filter((word) => /^[\d.]+$/.test(word));
  const basis = words.find((word) => !/^[\d.]+$/.test(word)) ?? (zero ? "0px" : "0%");
  return { "flex-grow": grow, "flex-shrink": shrink, "flex-basis": basis };
}

function font(value: string): Longhands {
  const [, start = "", size = "", height = "normal", family = value] =
    /^(.*?)([\d.]+[a-z%]+|(?:calc|clamp)\(.*?\))(?:\s*\/\s*(\S+))?\s+(.*)$/s.exec(value) ?? [];
  return {
    "font-style": /italic|oblique/.exec(start)?.[0] ?? "normal",
    "font-weight": /bold(er)?|lighter|\d+/.exec(start)?.[0] ?? "normal",
    "font-size": size || "medium",
    "line-height": height,
    "font-family": family,
  };
}

function background(value: string): Longhands {
  const words = split(value, /[\s,]/);
  const isColor = (word: string): boolean =>
    ![IMAGE, LENGTH, BACKGROUND_WORD].some((kind) => kind.test(word));
  return {
    "background-image": words.filter((word) => IMAGE.test(word)).join(", ") || "none",
    "background-color": words.find(isColor) ?? "transparent",
  };
}

const SHORTHANDS: Record<string, ((value: string) => Longhands) | undefined> = {
  inset: around("*"),
  "inset-block": pair("top", "bottom"),
  "inset-inline": pair("left", "right"),
  overflow: pair("overflow-x", "overflow-y"),
  gap: pair("row-gap", "column-gap"),
  "place-items": pair("align-items", "justify-items"),
  "border-radius": around("border-*-radius", CORNERS),
  border: lines(...SIDES.map((side) => `border-${side}`)),
  "border-block": lines("border-top", "border-bottom"),
  "border-inline": lines("border-left", "border-right"),
  outline: lines("outline"),
  all: (value) => ({
    ...named("display position visibility color background-color".split(" "), Array(5).fill(value)),
    ...Object.assign(
      {},
      ...["margin-*", "padding-*", "border-*-style"].map((each) => around(each)(value)),
    ),
  }),
  container: (value) =>
    named(["container-name", "container-type"], `${value}/normal`.split(/\s*\/\s*/)),
  flex,
  font,
  background,
  "flex-flow": (value) => ({
    "flex-direction": /(row|column)\S*/.exec(value)?.[0] ?? "row",
    "flex-wrap": /\S*wrap\S*/.exec(value)?.[0] ?? "nowrap",
  }),
  "text-decoration": (value) => ({
    "text-decoration-line": value.match(/underline|overline|line-through/g)?.join(" ") ?? "none",
  }),
  "list-style": (value) => ({
    "list-style-image": split(value).find((word) => IMAGE.test(word)) ?? "none",
    "list-style-type": split(value).find((word) => !/side$|\(/.test(word)) ?? "disc",
  }),
};
for (const side of SIDES) SHORTHANDS[`border-${side}`] = lines(`border-${side}`);
for (const part of [
  "margin-*",
  "padding-*",
  "border-*-width",
  "border-*-style",
  "border-*-color",
]) {
  const at = (place: string): string => part.replace("*", place);
  SHORTHANDS[part.replace("-*", "")] = around(part);
  SHORTHANDS[at("block")] = pair(at("top"), at("bottom"));
  SHORTHANDS[at("inline")] = pair(at("left"), at("right"));
}

/** Empty for a property that is not a shorthand. */
export const longhandsOf = (property: string): string[] =>
  Object.keys(SHORTHANDS[property]?.("0") ?? {});

export function settingsOf(name: string, text: string, important = false): Setting[] {
  if (name.startsWith("--")) return [{ property: name, value: text.trim(), important }];
  const property = name
    .toLowerCase()
    .replace(/(?:^inset-)?((?:block|inline)-(?:start|end|size))/, (_, side) => LOGICAL[side]);
  const value = IS_KEYWORD.test(`${name}:${text.trim()}`) ? text.trim().toLowerCase() : text.trim();
  const isOpen = CSS_WIDE.test(value) || value.includes("var(");
  if (!value || (!isOpen && VALID[property]?.test(value) === false)) return [];
  const expand = SHORTHANDS[property];
  if (!expand) return [{ property, value, important }];
  const whole = CSS_WIDE.test(value) ? value : [PENDING + property, value].join(PENDING);
  return Object.entries(expand(isOpen ? "0" : value)).map(([longhand, own]) => ({
    property: longhand,
    value: isOpen ? whole : own,
    important,
  }));
}

/** A property's value after `var()` substitution. A pending shorthand is expanded now. */
export function afterSubstitution(property: string, value: string): string {
  if (!value.startsWith(PENDING)) return value.trim() || "unset";
  const [, shorthand, whole] = value.split(PENDING);
  return whole.trim() ? SHORTHANDS[shorthand]!(whole.trim())[property] : "unset";
}

const MAX_CACHED = 2000;
const attributes = new Map<string, Setting[]>();

/** Parses a `style` attribute, since the DOM libraries drop the values that they do not know. */
export function inlineSettings(text: string): Setting[] {
  let settings = attributes.get(text);
  if (settings) return settings;
  settings = split(text.replace(/\/\*.*?\*\//gs, ""), /;/).flatMap((declaration) => {
    const [, name, value, flag] = /^([\w-]+)\s*:(.*?)(!\s*important)?$/is.exec(declaration) ?? [];
    return name ? settingsOf(name, value, !!flag) : [];
  });
  if (attributes.size > MAX_CACHED) attributes.clear();
  attributes.set(text, settings);
  return settings;
}
