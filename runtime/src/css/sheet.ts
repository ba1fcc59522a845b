/** Reduces a style sheet to a flat list of rules. */

import type { AtRule, Container, Rule as RuleNode } from "postcss";
import parse from "postcss-safe-parser";

import { type Setting, settingsOf } from "./declarations";
import { compileSelectors, type Selector, type SelectorEngine } from "./selector";

interface Conditions {
  /** Media queries, all of which must match. */
  media: string[];
  /** Container queries, each with its container's name, or none. */
  containers: { name: string; query: string }[];
  /** The cascade layer's dotted name, or empty. */
  layer: string;
}

interface Scope extends Conditions {
  selectors: string[];
}

export interface Rule extends Conditions {
  selector: Selector;
  settings: Setting[];
}

export type Descriptors = Record<string, string | undefined>;

export const NAMES_FILE = /url\(|image-set\(/;

// `@supports` conditions are assumed true, except those that detect another browser.
export const NOT_CHROMIUM = /^\s*not\b|-moz-|-ms-|-webkit-(hyphens|touch-callout)|-apple-/;

function nest(parents: string[], { selectors }: RuleNode): string[] {
  if (!parents.length) return selectors;
  const isSimple = parents.length === 1 && !/[\s>+~]/.test(parents[0]);
  const parent = isSimple ? parents[0] : `:is(${parents.join(",")})`;
  const ampersand = /(?<!\\)&|:scope\b/g;
  return selectors.map((own) =>
    own.search(ampersand) < 0 ? `${parent} ${own}` : own.replace(ampersand, () => parent),
  );
}

function descriptorsOf({ nodes = [] }: Container): Descriptors {
  return Object.fromEntries(
    nodes.flatMap((node) => (node.type === "decl" ? [[node.prop.toLowerCase(), node.value]] : [])),
  );
}

function endOf({ nodes = [] }: AtRule): Descriptors {
  const last = nodes.filter((node) => node.type === "rule" && /\bto\b|100%/.test(node.selector));
  const values = last.flatMap((frame) => Object.entries(descriptorsOf(frame as RuleNode)));
  return Object.fromEntries(values.filter(([name]) => /^(display|visibility)$/.test(name)));
}

let anonymousLayers = 0;

export class Sheet {
  /** Layer names, in order of appearance. */
  readonly layers: string[] = [];
  /** By animation name, the `display` and `visibility` of the last keyframe. */
  readonly keyframes = new Map<string, Descriptors>();
  readonly fontFaces: Descriptors[] = [];
  /** The custom properties that `@property` registers. */
  readonly properties = new Map<string, Descriptors>();
  /** Whether the sheet refers to any URL. */
  readonly hasAddresses: boolean;
  /** A feature of the sheet that we cannot apply, if any. */
  lacks: string | undefined;
  private readonly blocks: (Scope & { settings: Setting[]; compiled?: Selector[] })[] = [];
  private readonly groups = new Map<RegExp, Rule[]>();

  constructor(css: string) {
    this.hasAddresses = NAMES_FILE.test(css);
    const scope = { selectors: [], media: [], layer: "", containers: [] };
    this.collect(parse(css, { map: false }) as Container, scope);
  }

  /** The sheet's rules, with only the wanted properties. */
  rulesFor(wanted: RegExp, engine: SelectorEngine): Rule[] {
    let rules = this.groups.get(wanted);
    if (rules) return rules;
    rules = this.blocks.flatMap((block) => {
      const { media, layer, containers } = block;
      const settings = block.settings.filter(({ property }) => wanted.test(property));
      if (!settings.length) return [];
      block.compiled ??= compileSelectors(block.selectors.join(","), engine);
      return block.compiled.map((selector) => ({ selector, settings, media, layer, containers }));
    });
    this.groups.set(wanted, rules);
    return rules;
  }

  private collect(container: Container, scope: Scope): void {
    let settings: Setting[] = [];
    const flush = (): void => {
      if (scope.selectors.length && settings.length) this.blocks.push({ ...scope, settings });
      settings = [];
    };
    for (const node of container.nodes ?? []) {
      if (node.type === "decl") settings.push(...settingsOf(node.prop, node.value, node.important));
      if (node.type !== "rule" && node.type !== "atrule") continue;
      flush();
      const inner =
        node.type === "rule"
          ? { ...scope, selectors: nest(scope.selectors, node) }
          : this.enter(node, scope);
      if (inner) this.collect(node, inner);
    }
    flush();
  }

  /** The scope inside an at-rule; undefined when it contains no rules that apply. */
  private enter(rule: AtRule, scope: Scope): Scope | undefined {
    const { params } = rule;
    switch (rule.name.toLowerCase()) {
      case "media":
        return { ...scope, media: [...scope.media, params] };
      case "container": {
        if (params.includes("style(")) this.lacks = "A container's style query";
        const [, name = "", query] = /^(?:(?!not\b)([\w-]+)\s+)?(.*)$/s.exec(params)!;
        return { ...scope, containers: [...scope.containers, { name, query }] };
      }
      case "supports":
        return NOT_CHROMIUM.test(params) ? undefined : scope;
      case "scope":
        if (/^\((?!.*\)\s*to\s*\().*\)$/.test(params))
          return { ...scope, selectors: [`:where${params}`] };
        this.lacks = "@scope without a root, or with a limit,";
        return undefined;
      case "layer": {
        const names = (params || `#${anonymousLayers++}`)
          .split(",")
          .map((own) => `${scope.layer}.${own.trim()}`);
        this.layers.push(...names);
        return { ...scope, layer: names[0] };
      }
      case "keyframes":
      case "-webkit-keyframes":
        return void this.keyframes.set(params, endOf(rule));
      case "font-face":
        return void this.fontFaces.push(descriptorsOf(rule));
      case "property":
        return void this.properties.set(params, descriptorsOf(rule));
      default:
        return undefined;
    }
  }
}

const MAX_CACHED = 20_000;
// Cached, since each page load parses the same sheets again.
const sheets = new Map<string, Sheet>();

export function parseSheet(css: string): Sheet {
  if (sheets.size > MAX_CACHED) sheets.clear();
  return sheets.get(css) ?? sheets.set(css, new Sheet(css)).get(css)!;
}
