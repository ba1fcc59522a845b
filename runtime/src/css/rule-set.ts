/** The rules of one tree, and the values that win among them: by importance, layer, specificity and order. */

import { approximate } from "../base/capabilities";
import { flatLineage } from "../base/tree";
import type { Setting } from "./declarations";
import { type Device, matchesMedia } from "./media";
import type { Reach, SelectorEngine } from "./selector";
import type { Rule, Sheet } from "./sheet";
import { cached } from "./style-invalidation";

export type Values = Record<string, string>;

/** The winning values of a set of rules. Elements that match the same rules share one object. */
export interface Winners {
  normal: Values;
  important: Values;
}

interface Filed {
  rule: Rule;
  order: number;
}

/** The rules for all elements with the same tag, id and class. */
interface Kind {
  /** The rules that match every such element. */
  certain: Filed[];
  /** The rules that depend on an element's place or state. */
  possible: Filed[];
  /** The winning values of the `certain` rules alone. */
  winners: Winners;
}

export const TIMING = /^(transition|animation)/;
export const NO_WINNERS: Winners = { normal: {}, important: {} };
let keyReader: ((element: Element) => string[]) | undefined;
const NO_KEYS = new Set<string>();

export function apply({ normal, important }: Winners, settings: Setting[]): void {
  for (const { property, value, important: isImportant } of settings) {
    const values = isImportant ? important : normal;
    // Timing properties are not expanded, so keep them in cascade order with their shorthands.
    if (TIMING.test(property)) delete values[property];
    values[property] = value;
  }
}

export class RuleSet {
  readonly sheets: Sheet[] = [];
  /** The number of rules. */
  size = 0;
  /** The classes and attributes of an element that can change the values of another. */
  readonly context = new Set<string>();
  private readonly buckets = new Map<string, Filed[]>();
  private readonly kinds = new Map<string[], Record<string, Kind | undefined>>();
  private readonly combinations = new Map<string, Winners>();
  private readonly layers = new Map<string, number>();
  private readonly ancestorKeys = new Set<string>();
  private readonly isContainer: (element: Element, name: string) => boolean;
  private readonly wanted: RegExp;
  private readonly device: Device;
  private readonly engine: SelectorEngine;
  private readonly keysOf: (element: Element) => string[];

  /** Which of `ancestorKeys` an element or its ancestors have. Lets most rules skip the ancestor walk. */
  private readonly keysAbove: (element: Element) => Set<string> = cached((element) => {
    const above = element.parentElement ? this.keysAbove(element.parentElement) : NO_KEYS;
    const own = this.keysOf(element).filter((key) => this.ancestorKeys.has(key));
    return own.every((key) => above.has(key)) ? above : new Set([...above, ...own]);
  });

  constructor(
    wanted: RegExp,
    device: Device,
    engine: SelectorEngine,
    isContainer: RuleSet["isContainer"],
  ) {
    this.isContainer = isContainer;
    this.wanted = wanted;
    this.device = device;
    this.engine = engine;
    this.keysOf = keyReader ??= cached((element) => readKeys(element, engine));
  }

  add(sheet: Sheet): void {
    this.sheets.push(sheet);
    for (const layer of sheet.layers)
      if (!this.layers.has(layer)) this.layers.set(layer, this.layers.size);
    for (const rule of sheet.rulesFor(this.wanted, this.engine)) {
      if (!rule.media.every((query) => matchesMedia(query, this.device))) continue;
      const { reach, pseudo, key, ancestorKeys, context } = rule.selector;
      const name = `${reach}${pseudo} ${key}`;
      const bucket = this.buckets.get(name) ?? this.buckets.set(name, []).get(name)!;
      bucket.push({ rule, order: this.size++ });
      for (const each of ancestorKeys) this.ancestorKeys.add(each);
      for (const each of context) this.context.add(each);
      if (this.kinds.size) this.kinds.clear();
    }
  }

  /** Whether a state of the element, such as "hover", can change the values of others. */
  spreads(element: Element, state: string): boolean {
    return this.keysOf(element).some((key) => this.context.has(`${key}:${state}`));
  }

  /** Whether a rule may give the element a matching value in some state. Only classes and ids exclude a rule. */
  mayGive(element: Element, wanted: RegExp): boolean {
    const { certain, possible } = this.kindOf(element, "");
    const above = element.parentElement ? this.keysAbove(element.parentElement) : NO_KEYS;
    return [...certain, ...possible].some(
      ({ rule: { selector, settings } }) =>
        selector.ancestorKeys.every((key) => above.has(key)) &&
        settings.some(({ value }) => wanted.test(value)),
    );
  }

  /** For an element of this tree. */
  winners(element: Element, pseudo: string): Winners {
    if (!this.size) return NO_WINNERS;
    const { certain, possible, winners } = this.kindOf(element, pseudo);
    if (!possible.length) return winners;
    const above = element.parentElement ? this.keysAbove(element.parentElement) : NO_KEYS;
    const matched = possible.filter(
      ({ rule }) =>
        rule.selector.ancestorKeys.every((key) => above.has(key)) && this.matches(rule, element),
    );
    return matched.length ? this.combine([...certain, ...matched]) : winners;
  }

  /** For an element of another tree, which the rules reach through a shadow root, a slot or a host. */
  winnersFor(element: Element, pseudo: string, reach: Reach, through: Node, keys = ["*"]): Winners {
    const rules = keys.flatMap((key) => this.buckets.get(`${reach}${pseudo} ${key}`) ?? []);
    return this.combine(rules.filter(({ rule }) => this.matches(rule, element, through)));
  }

  private matches(rule: Rule, element: Element, through?: Node): boolean {
    if (!rule.selector.matches(element, through)) return false;
    return rule.containers.every(({ name, query }) => {
      // A pseudo-element's container may be its originating element.
      const candidates = flatLineage(element).slice(rule.selector.pseudo ? 0 : 1);
      if (!candidates.some((each) => this.isContainer(each, name))) return false;
      if (rule.settings.some(({ property }) => /^(display|visibility)$/.test(property)))
        approximate("container-queries");
      // The viewport's size approximates the container's.
      return matchesMedia(query, this.device);
    });
  }

  private kindOf(element: Element, pseudo: string): Kind {
    const keys = this.keysOf(element);
    const byPseudo = this.kinds.get(keys) ?? this.kinds.set(keys, {}).get(keys)!;
    const known = byPseudo[pseudo];
    if (known) return known;
    const rules = keys
      .flatMap((key) => this.buckets.get(`${pseudo} ${key}`) ?? [])
      .filter(({ rule }) => rule.selector.keys.every((key) => keys.includes(key)));
    const isFixed = ({ rule }: Filed): boolean =>
      rule.selector.goesByName && !rule.containers.length;
    const certain = rules.filter((each) => isFixed(each) && each.rule.selector.matches(element));
    const possible = rules.filter((each) => !isFixed(each));
    return (byPseudo[pseudo] = { certain, possible, winners: this.combine(certain) });
  }

  /** Negative when layer `a` is the weaker. A layer's own rules come after those of its sublayers. */
  private compareLayers(a: string, b: string): number {
    if (a === b) return 0;
    const [left, right] = [a.split("."), b.split(".")];
    let depth = 1;
    while (left[depth] === right[depth]) depth++;
    const rank = (path: string[]): number =>
      depth < path.length ? (this.layers.get(path.slice(0, depth + 1).join(".")) ?? 0) : 2 ** 30;
    return rank(left) - rank(right);
  }

  private combine(matched: Filed[]): Winners {
    if (!matched.length) return NO_WINNERS;
    const name = matched.map(({ order }) => order).join();
    const known = this.combinations.get(name);
    if (known) return known;
    const ranked = (direction: number): Winners => {
      const winners = { normal: {}, important: {} };
      const inOrder = [...matched].sort(
        (a, b) =>
          this.compareLayers(a.rule.layer, b.rule.layer) * direction ||
          a.rule.selector.specificity - b.rule.selector.specificity ||
          a.order - b.order,
      );
      for (const { rule } of inOrder) apply(winners, rule.settings);
      return winners;
    };
    const winners = ranked(1);
    if (this.layers.size && Object.keys(winners.important).length)
      winners.important = ranked(-1).important;
    this.combinations.set(name, winners);
    return winners;
  }
}

const MAX_KINDS = 20_000;
const interned = new Map<string, string[]>();

/** The same array for all elements of one tag, id and class. */
function readKeys(element: Element, engine: SelectorEngine): string[] {
  const [id, classes] = [engine.attributeOf(element, "id"), engine.attributeOf(element, "class")];
  const name = `${element.localName} ${id?.length} ${id} ${classes ?? ""}`;
  let keys = interned.get(name);
  if (keys) return keys;
  const names = (classes ?? "").split(/[ \t\n\f\r]+/).map((each) => `.${each}`);
  keys = [...new Set(["*", element.localName.toLowerCase(), `#${id ?? ""}`, ...names])];
  if (interned.size > MAX_KINDS) interned.clear();
  interned.set(name, keys);
  return keys;
}
