/** The files that Chromium fetches for a page's styles: only those that a rendered element uses. */

import { windowOf } from "../base/patch";
import { flatChildren, flatLineage, flatParent, isElement, shadowOf } from "../base/tree";
import { BOX_PROPERTIES, type Cascade } from "./cascade";
import { type Declared, inspect, onMutations, styleOf } from "./computed-style";
import { split } from "./declarations";
import { withChosenOptions } from "./image-set";
import { type Descriptors, NAMES_FILE, type Sheet } from "./sheet";
import { defaultStyles } from "./user-agent-styles";
import { hasText } from "./visibility";

export interface StyleResource {
  /** As written in the style sheet. */
  url: string;
  type: "image" | "font";
  /** A font's other sources, which are tried in turn. */
  fallbacks?: string[];
}

interface Font {
  family: string;
  weight: number;
  isItalic: boolean;
}

const STATES_BY_EVENT = { mouseenter: ["hover"], focusin: ["focus"], input: ["checked"] };
const NO_FONT: Font = { family: "", weight: 400, isItalic: false };
const WANTED =
  /^((background|list-style|(-webkit-)?mask)-image|(-webkit-)?mask|border-image(-source)?|content|cursor|font-(family|weight|style))$/;
const ADDRESS = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)/g;
const UNREADABLE_FORMAT = /format\(\s*["']?(embedded-opentype|svg)/;

const addressesIn = (value: string): string[] =>
  Array.from(value.matchAll(ADDRESS), ([, ...forms]) => forms.join("")).filter(
    (url) => url && url[0] !== "#",
  );
const unescaped = (text: string): string =>
  text.replace(/\\([\da-f]{1,5}) ?/gi, (_, hex) => String.fromCodePoint(Number.parseInt(hex, 16)));
const unquoted = (name = ""): string => name.replace(/["']/g, "").toLowerCase();
const weightOf = (word: string): number =>
  ({ normal: 400, bold: 700, bolder: 700 })[word] ?? Number(word);

function covers({ "unicode-range": ranges }: Descriptors, character: string): boolean {
  const point = character.codePointAt(0)!;
  return split(ranges ?? "U+0-10FFFF", /,/).some((range) => {
    const [first, last = first] = range.slice(2).split("-");
    return (
      point >= Number.parseInt(first.replaceAll("?", "0"), 16) &&
      point <= Number.parseInt(last.replaceAll("?", "F"), 16)
    );
  });
}

/** A character takes the nearest face of the first family that has it. */
function faceFor(
  faces: Descriptors[],
  { family, weight, isItalic }: Font,
  character: string,
): Descriptors | undefined {
  const distance = (face: Descriptors): number => {
    const [least, most = least] = split(face["font-weight"] ?? "400").map(weightOf);
    const off =
      weight < least
        ? least - weight + (weight > 500 ? 0 : 1000)
        : weight > most
          ? weight - most + (weight > 500 ? 1000 : 0)
          : 0;
    return off + (/italic|oblique/.test(face["font-style"] ?? "") === isItalic ? 0 : 5000);
  };
  for (const name of split(family, /,/).map(unquoted)) {
    if (/^((sans-)?serif|monospace|system-ui)$/.test(name)) return undefined;
    const named = faces.filter(
      (face) => unquoted(face["font-family"]) === name && covers(face, character),
    );
    if (named.length) return named.reverse().sort((a, b) => distance(a) - distance(b))[0];
  }
  return undefined;
}

function fontOf(element: Element | undefined, values: Declared, inherited: Font): Font {
  const own = (name: string): string | undefined =>
    (values[name] ?? (element && defaultStyles(element)[name]))?.replace(/^(inherit|unset)$/, "") ||
    undefined;
  const style = own("font-style");
  return {
    family: own("font-family") ?? inherited.family,
    weight: weightOf(own("font-weight") ?? "") || inherited.weight,
    isItalic: style ? style !== "normal" : inherited.isItalic,
  };
}

/** Finds the resources that elements need. Valid while the document's style sheets stay the same. */
class Search {
  readonly found: StyleResource[] = [];
  readonly cascade: Cascade;
  readonly sheets: Sheet[];
  private readonly faces: Descriptors[];
  private readonly hasAddresses: boolean;
  /** By font, the characters whose font face has already been found. */
  private readonly covered = new Map<string, Set<string>>();

  constructor(cascade: Cascade, sheets: Sheet[]) {
    this.cascade = cascade;
    this.sheets = sheets;
    this.faces = sheets.flatMap(({ fontFaces }) => fontFaces);
    this.hasAddresses = sheets.some((sheet) => sheet.hasAddresses);
  }

  from(root: Element, isDeep: boolean): void {
    const above = this.faces.length ? flatLineage(root).slice(1) : [];
    const font = above.reduceRight(
      (inherited, each) => fontOf(each, this.cascade.valuesOf(each, WANTED), inherited),
      NO_FONT,
    );
    this.visit(root, font, "host" in root.getRootNode(), isDeep);
  }

  private visit(element: Element, inherited: Font, isShadowed: boolean, isDeep: boolean): void {
    const mayUse =
      this.hasAddresses || isShadowed || NAMES_FILE.test(element.getAttribute("style") ?? "");
    const children = flatChildren(element);
    const font = mayUse ? this.take(element, "", inherited, children) : inherited;
    if (element.localName === "svg") return;
    if (mayUse) for (const pseudo of ["::before", "::after"]) this.take(element, pseudo, font, []);
    for (const child of isDeep ? children : [])
      if (isElement(child)) this.visit(child, font, isShadowed || !!shadowOf(element), true);
  }

  /** Checks last whether the element is rendered, since that is the slowest test. */
  private take(element: Element, pseudo: string, inherited: Font, children: Node[]): Font {
    const values = this.cascade.valuesOf(element, WANTED, pseudo);
    if (pseudo && !/["'(]/.test(values.content ?? "")) return inherited;
    for (const name in values) {
      if (name.startsWith("font") || !NAMES_FILE.test(values[name]) || !styleOf(element).rendered)
        continue;
      const value = withChosenOptions(values[name], windowOf(element).devicePixelRatio);
      for (const url of addressesIn(value)) this.found.push({ url, type: "image" });
    }
    if (!this.faces.length) return inherited;
    const font = fontOf(pseudo ? undefined : element, values, inherited);
    const text = pseudo
      ? unescaped(values.content.slice(1, -1))
      : children
          .filter(hasText)
          .map(({ nodeValue }) => nodeValue)
          .join("");
    if (text) this.cover(element, font, text);
    return font;
  }

  private cover(element: Element, font: Font, text: string): void {
    const key = Object.values(font).join();
    const covered = this.covered.get(key) ?? this.covered.set(key, new Set()).get(key)!;
    for (const character of text) {
      if (covered.has(character)) continue;
      if (!styleOf(element).rendered) return;
      covered.add(character);
      const sources = split(faceFor(this.faces, font, character)?.src ?? "", /,/);
      const [url, ...fallbacks] = sources
        .filter((source) => !UNREADABLE_FORMAT.test(source))
        .flatMap(addressesIn);
      if (url) this.found.push({ url, type: "font", fallbacks });
    }
  }
}

/** Returns a function that gives the resources of what has changed since its last call. */
export function watchResources(
  document: Document,
  current: () => { cascade: Cascade; sheets: Sheet[] },
): () => StyleResource[] {
  /** Each changed element, with whether its descendants may have changed too. */
  const changed = new Map<Element | undefined, boolean>();
  const withSiblings = (element: Element | null): void => {
    for (let each = element; each && !changed.get(each); each = each.nextElementSibling)
      changed.set(each, true);
  };
  onMutations(document, (records) => {
    for (const { target, type, attributeName, addedNodes } of records) {
      if (attributeName === "style") changed.set(target as Element, true);
      else if (attributeName) withSiblings(target as Element);
      for (const node of type === "characterData" ? [target] : addedNodes) {
        const element = isElement(node) ? node : flatParent(node);
        changed.set(element, element === node || !!changed.get(element));
      }
    }
  });
  for (const [type, states] of Object.entries(STATES_BY_EVENT)) {
    const listener = (event: Event): void => {
      const element = event.composedPath()[0] as Element;
      if (!isElement(element)) return;
      const rules = [WANTED, BOX_PROPERTIES].map((each) =>
        current().cascade.rulesOf(document, each),
      );
      if (states.some((state) => rules.some((each) => each.spreads(element, state))))
        withSiblings(element);
      else changed.set(element, !!changed.get(element));
    };
    document.addEventListener(type, listener, true);
  }
  let search: Search | undefined;
  return () =>
    inspect(() => {
      const { cascade, sheets } = current();
      if (cascade !== search?.cascade || sheets !== search.sheets) {
        search = new Search(cascade, sheets);
        changed.set(document.documentElement, true);
      }
      for (const [element, isDeep] of changed) {
        const isCovered = flatLineage(element).some(
          (above) => above !== element && changed.get(above),
        );
        if (element?.isConnected && !isCovered) search.from(element, isDeep);
      }
      changed.clear();
      return search.found.splice(0);
    }, document);
}
