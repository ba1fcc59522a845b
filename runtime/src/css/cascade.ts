/** An element's cascaded values: from its own tree, its `style` attribute and the shadow trees around it. */

import { flatParent, shadowOf, slotOf } from "../base/tree";
import { afterSubstitution, inlineSettings, type Setting } from "./declarations";
import type { Device } from "./media";
import { apply, NO_WINNERS, RuleSet, type Values, type Winners } from "./rule-set";
import type { SelectorEngine } from "./selector";
import type { Sheet } from "./sheet";
import { cached } from "./style-invalidation";

export type Tree = Document | ShadowRoot;

/** The groups of properties. Each has its own rule set, so an element is matched only against relevant rules. */
export const BOX_PROPERTIES = new RegExp(
  `^(${[
    "display|visibility|pointer-events|content|position|float|opacity|overflow-[xy]|white-space|text-transform",
    "(min-|max-)?(width|height)|aspect-ratio|top|right|bottom|left|box-sizing|font-size|line-height",
    "z-index|transform|translate|scale|clip-path|isolation|filter|content-visibility",
    "(margin|padding)-\\w+|border-\\w+-(width|style)",
    "flex-\\w+|(row|column)-gap|align-(items|self)|justify-content|grid-(column|template-(rows|columns))",
  ].join("|")})$`,
);
export const ALL_PROPERTIES = /^(?!--)/;
const CONTAINER = /^container-/;
const VARIABLES = /^--/;
const MAX_VARIABLE_DEPTH = 16;
const OWNER = Symbol("element");

const treeOf: (element: Element) => Tree = cached((element) =>
  element.parentElement ? treeOf(element.parentElement) : (element.getRootNode() as Tree),
);

/** The names under which a host's `exportparts` exposes parts of its shadow tree. */
function exported(host: Element, parts: string[]): string[] {
  return (host.getAttribute("exportparts") ?? "").split(",").flatMap((mapping) => {
    const [inner, outer = inner] = mapping.split(":").map((name) => name.trim());
    return parts.includes(inner) ? outer : [];
  });
}

export class Cascade {
  private readonly sheetsOf: (tree: Tree) => Sheet[];
  private readonly device: Device;
  private readonly engine: SelectorEngine;
  private readonly document: Document;
  /** Keyed by a tree's list of sheets, which the instances of a component share. */
  private readonly sets = new WeakMap<Sheet[], Map<RegExp, RuleSet>>();
  /** The document's rule sets, which grow as CSS-in-JS libraries add rules. */
  private readonly growing = new Map<RegExp, RuleSet>();
  private readonly merged = new WeakMap<Winners, { values: Values; hasVariables: boolean }>();
  private readonly variablesOf = cached((element) =>
    this.merge(this.winnersOf(element, "", VARIABLES)),
  );

  private readonly isContainer = (element: Element, name: string): boolean => {
    const { "container-type": type = "", "container-name": names = "" } = this.valuesOf(
      element,
      CONTAINER,
    );
    return type.includes("size") && (!name || names.split(/\s+/).includes(name));
  };

  /** `sheetsOf` gives the same array for as long as a tree's sheets stay the same. */
  constructor(
    document: Document,
    sheetsOf: Cascade["sheetsOf"],
    device: Device,
    engine: SelectorEngine,
  ) {
    this.document = document;
    this.sheetsOf = sheetsOf;
    this.device = device;
    this.engine = engine;
  }

  /** Do not mutate the result, which other elements share. Iterate over it with `for...in`. */
  valuesOf(element: Element, wanted: RegExp, pseudo = ""): Values {
    const { values, hasVariables } = this.merge(this.winnersOf(element, pseudo, wanted), true);
    return hasVariables ? Object.create(values, { [OWNER]: { value: element } }) : values;
  }

  /** The computed value of a custom property, or empty. */
  variable(name: string, element: Element, depth = 0): string {
    const registered = (): Record<string, string | undefined> | undefined =>
      this.sheetsOf(this.document)
        .find(({ properties }) => properties.has(name))
        ?.properties.get(name);
    for (let owner: Element | undefined = element; owner; owner = flatParent(owner)) {
      const value = this.variablesOf(owner).values[name];
      if (value === undefined || value === "inherit" || value === "unset") continue;
      const isOwn = owner === element || owner.localName === "html";
      if (value === "initial" || (!isOwn && registered()?.inherits === "false")) break;
      return this.substitute(value, owner, depth + 1);
    }
    return registered()?.["initial-value"] ?? "";
  }

  rulesOf(tree: Tree, wanted: RegExp): RuleSet {
    const sheets = this.sheetsOf(tree);
    const groups = this.sets.get(sheets) ?? this.sets.set(sheets, new Map()).get(sheets)!;
    let rules = groups.get(wanted);
    if (rules) return rules;
    const isDocument = sheets === this.sheetsOf(this.document);
    rules = isDocument ? this.growing.get(wanted) : undefined;
    if (!rules?.sheets.every((sheet, index) => sheet === sheets[index]))
      rules = new RuleSet(wanted, this.device, this.engine, this.isContainer);
    for (const sheet of sheets.slice(rules.sheets.length)) rules.add(sheet);
    if (isDocument) this.growing.set(wanted, rules);
    groups.set(wanted, rules);
    return rules;
  }

  private winnersOf(element: Element, pseudo: string, wanted: RegExp): Winners {
    const tree = treeOf(element);
    const style = pseudo ? null : this.engine.attributeOf(element, "style");
    const inline = style
      ? inlineSettings(style).filter(({ property }) => wanted.test(property))
      : [];
    const own = withInline(this.rulesOf(tree, wanted).winners(element, pseudo), inline);
    const shadow = shadowOf(element);
    let slot = slotOf(element);
    if (!shadow && !slot && !("host" in tree)) return own;
    // From the innermost tree outwards.
    const contexts = [own];
    for (; slot; slot = slotOf(slot))
      contexts.unshift(
        this.rulesOf(treeOf(slot), wanted).winnersFor(element, pseudo, "slotted", slot),
      );
    if (shadow)
      contexts.unshift(this.rulesOf(shadow, wanted).winnersFor(element, pseudo, "host", shadow));
    let parts = this.engine.attributeOf(element, "part")?.split(/\s+/) ?? [];
    for (let inner = tree; parts.length && "host" in inner; inner = treeOf(inner.host)) {
      const [{ host }, keys] = [inner, parts.map((name) => `::${name}`)];
      contexts.push(
        this.rulesOf(treeOf(host), wanted).winnersFor(element, pseudo, "part", host, keys),
      );
      parts = exported(host, parts);
    }
    const given = contexts.filter((each) => each !== NO_WINNERS);
    if (given.length < 2) return given[0] ?? NO_WINNERS;
    return {
      normal: Object.assign({}, ...given.map(({ normal }) => normal)),
      important: Object.assign({}, ...given.map(({ important }) => important).reverse()),
    };
  }

  /** With `substitutes`, `var()` references are resolved for the element that reads the value. */
  private merge(winners: Winners, substitutes = false): { values: Values; hasVariables: boolean } {
    let known = this.merged.get(winners);
    if (known) return known;
    const values = { ...winners.normal };
    for (const property in winners.important) delete values[property];
    known = { values: Object.assign(values, winners.important), hasVariables: false };
    for (const [property, value] of substitutes ? Object.entries(values) : []) {
      if (!value.includes("var(")) continue;
      known.hasVariables = true;
      const substitute = (element: Element): string => this.substitute(value, element, 0);
      Object.defineProperty(values, property, {
        get(this: { [OWNER]: Element }) {
          const own = afterSubstitution(property, substitute(this[OWNER]));
          Object.defineProperty(this, property, { value: own, enumerable: true });
          return own;
        },
      });
    }
    this.merged.set(winners, known);
    return known;
  }

  private substitute(value: string, element: Element, depth: number): string {
    const start = value.indexOf("var(");
    if (start < 0) return value;
    if (depth > MAX_VARIABLE_DEPTH) return "";
    let end = start + "var(".length;
    for (let open = 1; open && end < value.length; end++)
      open += value[end] === "(" ? 1 : value[end] === ")" ? -1 : 0;
    const [name, ...fallback] = value.slice(start + "var(".length, end - 1).split(",");
    const found =
      this.variable(name.trim(), element, depth) ||
      this.substitute(fallback.join().trim(), element, depth);
    return value.slice(0, start) + found + this.substitute(value.slice(end), element, depth);
  }
}

function withInline(winners: Winners, inline: Setting[]): Winners {
  if (!inline.length) return winners;
  const copy = { normal: { ...winners.normal }, important: { ...winners.important } };
  apply(copy, inline);
  return copy;
}
