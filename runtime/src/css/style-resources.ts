/** The files that Chromium fetches for a page's styles: only those that something on display uses. */

import { flatChildren, flatLineage, flatParent, isElement, shadowOf } from "../base/tree";
import type { Cascade } from "./cascade";
import { type Declared, inspect, onMutations, styleOf } from "./computed-style";
import { split } from "./declarations";
import type { Descriptors, Sheet } from "./sheet";
import { defaultStyles } from "./user-agent-styles";
import { hasText } from "./visibility";

export interface StyleResource {
  /** As it is written. */
  url: string;
  type: "image" | "font";
}

interface Font {
  family: string;
  weight: number;
  isItalic: boolean;
}

const NO_FONT: Font = { family: "", weight: 400, isItalic: false };
const WANTED =
  /^((background|list-style|(-webkit-)?mask)-image|(-webkit-)?mask|border-image(-source)?|content|cursor|font-(family|weight|style))$/;
const ADDRESS = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)/g;
const UNREADABLE_FORMAT = /format\(\s*["']?(embedded-opentype|svg)/;

const addressesIn = (value: string): string[] =>
  Array.from(value.matchAll(ADDRESS), ([, ...forms]) => forms.join("")).filter(
    (url) => url && url[0] !== "#",
  );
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

/** Those of the elements in `roots`. */
function resourcesIn(roots: Element[], cascade: Cascade, sheets: Sheet[]): StyleResource[] {
  const faces = sheets.flatMap(({ fontFaces }) => fontFaces);
  const hasAddresses = sheets.some((sheet) => sheet.hasAddresses);
  const images = new Set<string>();
  const texts = new Map<string, { font: Font; text: string }>();
  const take = (element: Element, inherited: Font, pseudo = ""): Font => {
    const values = cascade.valuesOf(element, WANTED, pseudo);
    if (pseudo && !/["'(]/.test(values.content ?? "")) return inherited;
    for (const name in values)
      if (!name.startsWith("font")) for (const url of addressesIn(values[name])) images.add(url);
    if (!faces.length) return inherited;
    const font = fontOf(pseudo ? undefined : element, values, inherited);
    const text = pseudo
      ? values.content
          .slice(1, -1)
          .replace(/\\([\da-f]{1,5}) ?/gi, (_, hex) =>
            String.fromCodePoint(Number.parseInt(hex, 16)),
          )
      : flatChildren(element)
          .filter(hasText)
          .map(({ nodeValue }) => nodeValue)
          .join("");
    const key = Object.values(font).join();
    if (text) texts.set(key, { font, text: (texts.get(key)?.text ?? "") + text });
    return font;
  };
  const visit = (element: Element, inherited: Font, isShadowed: boolean): void => {
    const mayUse = hasAddresses || isShadowed || element.getAttribute("style")?.includes("url(");
    if (mayUse && !styleOf(element).rendered) return;
    const font = mayUse ? take(element, inherited) : inherited;
    if (element.localName === "svg") return;
    if (mayUse) for (const pseudo of ["::before", "::after"]) take(element, font, pseudo);
    for (const child of flatChildren(element))
      if (isElement(child)) visit(child, font, isShadowed || !!shadowOf(element));
  };
  for (const root of roots) {
    const above = faces.length ? flatLineage(root).slice(1) : [];
    const font = above.reduceRight(
      (inherited, each) => fontOf(each, cascade.valuesOf(each, WANTED), inherited),
      NO_FONT,
    );
    visit(root, font, "host" in root.getRootNode());
  }
  const used = new Set(
    [...texts.values()].flatMap(({ font, text }) =>
      [...new Set(text)].map((each) => faceFor(faces, font, each)),
    ),
  );
  const fonts = [...used].flatMap((face) => {
    const sources = split(face?.src ?? "", /,/).filter((source) => !UNREADABLE_FORMAT.test(source));
    return sources.flatMap(addressesIn).slice(0, 1);
  });
  return [
    ...[...images].map((url) => ({ url, type: "image" as const })),
    ...fonts.map((url) => ({ url, type: "font" as const })),
  ];
}

/** Returns a function that gives the resources of what has changed since its last call. */
export function watchResources(
  document: Document,
  current: () => { cascade: Cascade; sheets: Sheet[] },
): () => StyleResource[] {
  const changed = new Set<Element | undefined>();
  let last: ReturnType<typeof current> | undefined;
  const withSiblings = (element: Element | null): void => {
    for (let each = element; each && !changed.has(each); each = each.nextElementSibling)
      changed.add(each);
  };
  onMutations(document, (records) => {
    for (const { target, attributeName, addedNodes } of records) {
      if (attributeName === "style") changed.add(target as Element);
      else if (attributeName) withSiblings(target as Element);
      else
        for (const node of addedNodes.length ? addedNodes : isElement(target) ? [] : [target])
          changed.add(isElement(node) ? node : flatParent(node));
    }
  });
  for (const type of ["mouseenter", "focusin", "input"])
    document.addEventListener(
      type,
      (event) => withSiblings(event.composedPath()[0] as Element),
      true,
    );
  return () =>
    inspect(() => {
      const now = current();
      if (now.cascade !== last?.cascade || now.sheets !== last.sheets)
        changed.add(document.documentElement);
      last = now;
      const isOutermost = (each: Element | undefined): each is Element =>
        !!each?.isConnected &&
        !flatLineage(each)
          .slice(1)
          .some((above) => changed.has(above));
      const roots = [...changed].filter(isOutermost);
      changed.clear();
      return resourcesIn(roots, now.cascade, now.sheets);
    }, document);
}
