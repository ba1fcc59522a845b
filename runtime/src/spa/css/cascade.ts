/** Picks each property's winning value for an element: by importance, layer, specificity and order. */

import { type Device, matchesMedia } from "./media";
import { classesOf } from "./selector";
import { inlineSettings, type Rule, type Setting, type Sheet } from "./sheet";

type Index = Map<string, { rule: Rule; order: number }[]>;
export type Values = Record<string, string>;

export const TIMING = /^(transition|animation)/;
const INNERMOST_VARIABLE = /var\(\s*(--[^\s,)]+)\s*(?:,([^()]*))?\)/g;
const MAX_VARIABLE_DEPTH = 8;

export class Cascade {
  readonly keyframes = new Set<string>();
  private readonly rules: Index = new Map();
  private readonly variables: Index = new Map();
  private readonly layers = new Map<string, number>();
  private readonly device: Device;
  private count = 0;

  constructor(device: Device) {
    this.device = device;
  }

  add(sheet: Sheet): void {
    for (const layer of sheet.layers)
      if (!this.layers.has(layer)) this.layers.set(layer, this.layers.size);
    for (const name of sheet.keyframes) this.keyframes.add(name);
    for (const rule of sheet.rules) this.file(rule, this.rules);
    for (const rule of sheet.variables) this.file(rule, this.variables);
  }

  /** The values that the element's own rules and `style` attribute give it. */
  valuesOf(element: Element, pseudo = ""): Values {
    const values = this.winners(this.rules, element, pseudo);
    for (const [property, value] of Object.entries(values)) {
      if (value.includes("var(")) values[property] = this.substitute(value, element) || "unset";
    }
    return values;
  }

  /** The computed value of a custom property, or empty. */
  variable(name: string, element: Element, depth = 0): string {
    for (let owner: Element | null = element; owner; owner = owner.parentElement) {
      const value = this.winners(this.variables, owner, "")[name];
      if (value === "initial") break;
      if (value !== undefined && value !== "inherit")
        return this.substitute(value, owner, depth + 1);
    }
    return "";
  }

  private substitute(value: string, element: Element, depth = 0): string {
    if (depth > MAX_VARIABLE_DEPTH) return "";
    const next = value.replace(
      INNERMOST_VARIABLE,
      (_, name: string, fallback = "") =>
        this.variable(name, element, depth) || String(fallback).trim(),
    );
    return next === value ? value : this.substitute(next, element, depth + 1);
  }

  private file(rule: Rule, index: Index): void {
    if (!rule.media.every((query) => matchesMedia(query, this.device))) return;
    const key = rule.selector.pseudo + rule.selector.key;
    const bucket = index.get(key) ?? [];
    bucket.push({ rule, order: this.count++ });
    index.set(key, bucket);
  }

  /** Negative when layer `a` is the weaker. A layer's own rules come after those of its sublayers. */
  private compareLayers(a: string, b: string): number {
    if (a === b) return 0;
    const [left, right] = [a.split("."), b.split(".")];
    let depth = 1;
    while (left[depth] === right[depth]) depth++;
    const rank = (path: string[]): number =>
      depth < path.length
        ? (this.layers.get(path.slice(0, depth + 1).join(".")) ?? 0)
        : this.layers.size;
    return rank(left) - rank(right);
  }

  private winners(index: Index, element: Element, pseudo: string): Values {
    const keys = [
      "*",
      element.localName.toLowerCase(),
      `#${element.id}`,
      ...classesOf(element).map((name) => `.${name}`),
    ];
    const matched = keys
      .flatMap((key) => index.get(pseudo + key) ?? [])
      .filter(({ rule }) => rule.selector.matches(element));
    const inline =
      !pseudo && element.hasAttribute("style") ? inlineSettings(element as HTMLElement) : [];
    const values: Values = {};
    for (const important of [false, true]) {
      const apply = (settings: Setting[]): void => {
        for (const { property, value, important: isImportant } of settings) {
          if (isImportant !== important) continue;
          // Between these and their shorthands, the order decides.
          if (TIMING.test(property)) delete values[property];
          values[property] = value;
        }
      };
      matched.sort(
        (a, b) =>
          this.compareLayers(a.rule.layer, b.rule.layer) * (important ? -1 : 1) ||
          a.rule.selector.specificity - b.rule.selector.specificity ||
          a.order - b.order,
      );
      for (const { rule } of matched) apply(rule.settings);
      apply(inline);
    }
    return values;
  }
}
