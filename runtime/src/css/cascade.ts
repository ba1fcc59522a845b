/** Picks each property's winning value for an element: by importance, layer, specificity and order. */

import { type Device, matchesMedia } from "./media";
import type { SelectorEngine } from "./selector";
import { inlineSettings, type Rule, type Setting, type Sheet } from "./sheet";

export type Values = Record<string, string>;

interface Filed {
  rule: Rule;
  order: number;
}

/** What is the same for all elements of one tag, id and class. */
interface Kind {
  /** The rules that match them all. */
  certain: Filed[];
  /** The rules that depend on an element's place or state. */
  possible: Filed[];
  /** What `certain` alone gives. */
  values: Values;
}

export const TIMING = /^(transition|animation)/;
const INNERMOST_VARIABLE = /var\(\s*(--[^\s,)]+)\s*(?:,([^()]*))?\)/g;
const MAX_VARIABLE_DEPTH = 8;

/** Rules, filed under something that each of their matches has. */
class Index {
  private readonly buckets = new Map<string, Filed[]>();
  private readonly kinds = new Map<string, Kind>();
  private readonly combine: (matched: Filed[], inline: Setting[]) => Values;
  private readonly engine: SelectorEngine;
  private isKeyed = false;

  constructor(engine: SelectorEngine, combine: Index["combine"]) {
    this.engine = engine;
    this.combine = combine;
  }

  add(filed: Filed): void {
    const { pseudo, key } = filed.rule.selector;
    const bucket = this.buckets.get(pseudo + key) ?? [];
    bucket.push(filed);
    this.buckets.set(pseudo + key, bucket);
    this.isKeyed ||= key !== "*";
    if (this.kinds.size) this.kinds.clear();
  }

  /** Do not change the result, which other elements share. */
  winners(element: Element, pseudo: string, inline: Setting[]): Values {
    const { certain, possible, values } = this.kindOf(element, pseudo);
    const matched = possible.filter(({ rule }) => rule.selector.matches(element));
    return matched.length || inline.length
      ? this.combine([...certain, ...matched], inline)
      : values;
  }

  private kindOf(element: Element, pseudo: string): Kind {
    const [tag, id, classes] = this.isKeyed
      ? [
          element.localName,
          this.engine.attributeOf(element, "id"),
          this.engine.attributeOf(element, "class") ?? "",
        ]
      : ["", "", ""];
    const name = `${pseudo} ${tag} ${id?.length} ${id} ${classes}`;
    let kind = this.kinds.get(name);
    if (kind) return kind;
    const keys = ["*", tag.toLowerCase(), `#${id ?? ""}`];
    keys.push(...classes.split(/\s+/).map((each) => `.${each}`));
    const rules = keys.flatMap((key) => this.buckets.get(pseudo + key) ?? []);
    const possible = rules.filter(({ rule }) => !rule.selector.goesByName);
    const certain = rules.filter(
      ({ rule }) => rule.selector.goesByName && rule.selector.matches(element),
    );
    this.kinds.set(name, (kind = { certain, possible, values: this.combine(certain, []) }));
    return kind;
  }
}

export class Cascade {
  readonly keyframes = new Set<string>();
  private readonly rules: Index;
  /** For each custom property, the rules that set it. */
  private readonly variables = new Map<string, Index>();
  private readonly layers = new Map<string, number>();
  private readonly device: Device;
  private readonly engine: SelectorEngine;
  private count = 0;

  constructor(device: Device, engine: SelectorEngine) {
    this.device = device;
    this.engine = engine;
    this.rules = this.newIndex();
  }

  add(sheet: Sheet): void {
    for (const layer of sheet.layers)
      if (!this.layers.has(layer)) this.layers.set(layer, this.layers.size);
    for (const name of sheet.keyframes) this.keyframes.add(name);
    const applies = ({ media }: Rule): boolean =>
      media.every((query) => matchesMedia(query, this.device));
    for (const rule of sheet.rules.filter(applies)) this.rules.add({ rule, order: this.count++ });
    for (const rule of sheet.variables.filter(applies))
      for (const setting of rule.settings)
        this.settersOf(setting.property).add({
          rule: { ...rule, settings: [setting] },
          order: this.count++,
        });
  }

  /** The values that the element's own rules and `style` attribute give it. */
  valuesOf(element: Element, pseudo = ""): Values {
    const inline =
      !pseudo && this.engine.attributeOf(element, "style") !== null
        ? inlineSettings(element as HTMLElement)
        : [];
    const values = { ...this.rules.winners(element, pseudo, inline) };
    for (const property in values) {
      const value = values[property];
      if (value.includes("var(")) values[property] = this.substitute(value, element) || "unset";
    }
    return values;
  }

  /** The computed value of a custom property, or empty. */
  private variable(name: string, element: Element, depth: number): string {
    const setters = this.settersOf(name);
    for (let owner: Element | null = element; owner; owner = owner.parentElement) {
      const inline = this.engine.attributeOf(owner, "style")?.includes(name)
        ? inlineSettings(owner as HTMLElement)
        : [];
      const value = setters.winners(owner, "", inline)[name];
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

  private newIndex(): Index {
    return new Index(this.engine, (matched, inline) => this.combine(matched, inline));
  }

  private settersOf(name: string): Index {
    return this.variables.get(name) ?? this.variables.set(name, this.newIndex()).get(name)!;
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

  private combine(matched: Filed[], inline: Setting[]): Values {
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
