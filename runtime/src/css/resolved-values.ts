/** The values that `getComputedStyle` gives, as far as they need no layout. */

import { colord, extend } from "colord";
import names from "colord/plugins/names";

import { flatParent } from "../base/tree";
import { type Declared, type Pseudo, pseudoStyleOf, styleOf } from "./computed-style";
import { longhandsOf, settingsOf, split } from "./declarations";
import { metricsOf } from "./metrics";
import { defaultStyles } from "./user-agent-styles";
import { cached } from "./style-invalidation";

extend([names]);

/** A document's cascade for all properties, which is slower than the cascade for visibility alone. */
export interface FullStyles {
  valuesOf(element: Element, pseudo?: string): Declared;
  variable(name: string, element: Element): string;
}

export interface Resolved {
  value: string;
  /** Whether Chromium returns the same string. */
  isExact: boolean;
}

/** The properties that we can serialize, grouped by initial value. */
const BY_INITIAL_VALUE = {
  "0px": "margin padding border-radius text-indent word-spacing outline-offset",
  auto: "inset width height z-index cursor pointer-events user-select flex-basis align-self isolation touch-action",
  none:
    "float clear max-width max-height text-transform text-decoration-line border-style outline-style " +
    "background-image box-shadow text-shadow transform translate scale rotate filter clip-path resize stroke " +
    "contain perspective backdrop-filter animation-name",
  normal:
    "font-style line-height letter-spacing white-space word-break overflow-wrap gap align-items " +
    "align-content justify-content justify-items color-scheme content container-type",
  visible: "overflow visibility content-visibility",
  currentcolor: "border-color outline-color text-decoration-color caret-color",
  black: "color fill",
  "0s": "transition-duration transition-delay animation-duration animation-delay",
  "0": "flex-grow order",
  "1": "flex-shrink opacity zoom animation-iteration-count",
  "400": "font-weight",
  medium: "font-size border-width outline-width",
  transparent: "background-color",
  static: "position",
  inline: "display",
  "content-box": "box-sizing",
  row: "flex-direction",
  nowrap: "flex-wrap",
  start: "text-align",
  ltr: "direction",
  "horizontal-tb": "writing-mode",
  clip: "text-overflow",
  baseline: "vertical-align",
  disc: "list-style-type",
  fill: "object-fit",
  all: "transition-property",
  '"Times New Roman"': "font-family",
};
export const INITIAL = new Map([
  ...Object.entries(BY_INITIAL_VALUE).flatMap(([value, list]) =>
    list
      .split(" ")
      .flatMap((name) => settingsOf(name, value).map(({ property }) => [property, value] as const)),
  ),
  ["min-width", "0px"],
  ["min-height", "0px"],
]);
const INHERITED =
  /^(color(-scheme)?|cursor|direction|writing-mode|font-.*|line-height|(letter|word)-spacing|list-style-.*|text-(align|indent|shadow|transform)|visibility|white-space|word-break|overflow-wrap|pointer-events|user-select|fill.*|stroke.*|caret-color)$/;
const COLOR = /color$|^(fill|stroke)$/;
const LENGTH =
  /^(margin|padding)-|(width|height|radius|gap|spacing|indent|offset|basis)$|^(top|right|bottom|left)$/;
/** These properties depend on layout, or Chromium serializes them in its own way. */
const NEVER_EXACT =
  /^(width|height|min-.*|top|right|bottom|left|font-family|outline-.*|(transition|animation)-.*)$/;
/** The browser's own styles for these elements are richer than ours. */
const NATIVE =
  /^(input|textarea|select|option|button|dialog|fieldset|legend|hr|mark|table|td|th|caption|summary|label|small|sub|sup|h[4-6]|dd|blockquote|figure|pre|code|kbd|samp|img|iframe|video|canvas|svg|[uo]l)$/;

export const fullStyles = new WeakMap<Document, FullStyles>();
const declaredOf = cached((element) => fullStyles.get(element.ownerDocument)!.valuesOf(element));

const px = (pixels: number): string => `${Number(pixels.toPrecision(6))}px`;
const exact = (value: string): Resolved => ({ value, isExact: true });
const rough = (value: string): Resolved => ({ value, isExact: false });

function colorOf(value: string): Resolved {
  const [, space, lightness, rest] = /^(okl(?:ch|ab))\(([\d.]+%?) ([\d. -]+)\)$/.exec(value) ?? [];
  if (space) {
    const first = Number.parseFloat(lightness) / (lightness.endsWith("%") ? 100 : 1);
    return exact(
      `${space}(${[first, ...split(rest)].map((each) => Number(Number(each).toPrecision(6))).join(" ")})`,
    );
  }
  const color = colord(value);
  return color.isValid() ? exact(color.toRgbString()) : { value, isExact: value === "none" };
}

function spelled(element: Element, name: string, value: string, pseudo?: Pseudo): Resolved {
  const metrics = metricsOf(element);
  if (COLOR.test(name)) {
    const owner = name === "color" && !pseudo ? flatParent(element) : element;
    if (value !== "currentcolor") return colorOf(value);
    return owner ? resolve(owner, "color") : colorOf("black");
  }
  if (!pseudo && name === "font-size") return exact(px(metrics.fontSize));
  if (!pseudo && name === "line-height" && value !== "normal") return exact(px(metrics.lineHeight));
  const [, side] = /^border-(\w+)-width$/.exec(name) ?? [];
  if (side && !pseudo)
    return { value: px(metrics.border(side)), isExact: metrics.border(side) % 1 === 0 };
  if (name === "font-weight") value = { normal: "400", bold: "700" }[value] ?? value;
  if (name === "opacity" && value.endsWith("%")) value = String(Number.parseFloat(value) / 100);
  const pixels = LENGTH.test(name) && !pseudo ? metrics.pixels(value) : undefined;
  if (pixels !== undefined) return exact(px(pixels));
  if (/^(margin|padding)-/.test(name)) return rough("0px");
  if (/^-?[\d.]+$/.test(value)) return exact(String(Number(value)));
  return {
    value,
    isExact: /^([a-z-]+|[\d.]+%|"[^"\\]*")$/.test(value) && !/^(bolder|lighter)$/.test(value),
  };
}

function longhand(element: Element, name: string, pseudo?: Pseudo): Resolved {
  const declared = (
    pseudo ? fullStyles.get(element.ownerDocument)!.valuesOf(element, pseudo) : declaredOf(element)
  )[name];
  const isDefault = !declared || declared.startsWith("revert");
  const hint =
    /^(fill|stroke|opacity)/.test(name) &&
    "ownerSVGElement" in element &&
    element.getAttribute(name);
  const direction =
    name === "direction" && /^(ltr|rtl)$/.exec(element.getAttribute("dir") ?? "")?.[0];
  const given = isDefault
    ? !pseudo && (hint || direction || defaultStyles(element)[name])
    : declared;
  const parent = pseudo ? element : flatParent(element);
  const isOpen = !given || given === "unset";
  const inherits = given === "inherit" || (isOpen && INHERITED.test(name));
  const own = isOpen || /^(initial|inherit)$/.test(given) ? INITIAL.get(name) : given;
  let result =
    inherits && parent
      ? resolve(parent, name)
      : own
        ? spelled(element, name, own, pseudo)
        : rough("");
  // A unitless line height is inherited as a factor.
  if (inherits && !pseudo && name === "line-height" && result.value !== "normal")
    result = { ...result, value: px(metricsOf(element).lineHeight) };
  const isNative =
    isDefault &&
    !pseudo &&
    NATIVE.test(element.localName) &&
    !/^(opacity|position|z-index|text-(transform|decoration-line))$/.test(name);
  return isNative || !INITIAL.has(name) || NEVER_EXACT.test(name) ? rough(result.value) : result;
}

export function resolve(element: Element, name: string, pseudo?: Pseudo): Resolved {
  if (name.startsWith("--"))
    return exact(fullStyles.get(element.ownerDocument)!.variable(name, element));
  if (pseudo && /^(content|display)$/.test(name)) {
    const value = pseudoStyleOf(element, pseudo)[name as "content"].replace(
      /^'([^"\\]*)'$/,
      '"$1"',
    );
    return { value, isExact: !/[\\(]/.test(value) };
  }
  const style = styleOf(element);
  const known = {
    display: style.display,
    visibility: style.visibility,
    "pointer-events": style.pointerEvents,
  }[name];
  if (known) return exact(known);
  const parts = longhandsOf(name).map((each) => longhand(element, each, pseudo));
  if (!parts.length) return longhand(element, name, pseudo);
  const values = parts.map(({ value }) => value);
  const isOfSides = /^(margin|padding|inset|overflow|gap|border-(width|style|color|radius))$/.test(
    name,
  );
  if (!isOfSides) return rough([...new Set(values)].join(" "));
  // The shortest form: left equals right, bottom equals top, right equals top.
  while (values.length > 1 && values.at(-1) === values[Math.max(0, values.length - 3)])
    values.pop();
  return { value: values.join(" "), isExact: parts.every(({ isExact }) => isExact) };
}
