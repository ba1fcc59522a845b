/** Bold, italics and links in a contenteditable, where the markup is simple enough to be sure of. */

import { unsupported } from "../base/errors";
import { lineage } from "../base/tree";
import { spanOf } from "./caret";
import { selectionOf, type RichCaret } from "./selection";
import { elementAt, isText, type TextMap } from "./text-map";

/** By input type: the tag that Chromium writes, and all tags that render the same way. */
const FORMATS: Record<string, [tag: string, alike: RegExp]> = {
  formatBold: ["b", /^(b|strong|h\d|th)$/],
  formatItalic: ["i", /^(i|em)$/],
  formatUnderline: ["u", /^u$/],
  formatStrikeThrough: ["strike", /^(s|strike)$/],
  insertLink: ["a", /^a$/],
};

/** The formats toggled for the next typed text. They last until the caret moves. */
const switched = new WeakMap<Element, { version: number; types: Set<string> }>();

export const isFormat = (inputType: string): boolean => inputType in FORMATS;

export function switchedFormats(host: Element): Set<string> {
  const { version } = selectionOf(host)!;
  if (switched.get(host)?.version !== version) switched.set(host, { version, types: new Set() });
  return switched.get(host)!.types;
}

/** The formats that elements around a node give it. */
export function formatsAt(node: Node): string[] {
  const tags = lineage(elementAt(node)).map(({ localName }) => localName);
  return Object.keys(FORMATS).filter(
    (type) => type !== "insertLink" && tags.some((tag) => FORMATS[type][1].test(tag)),
  );
}

function giverOf(node: Node, root: Element, inputType: string): Element | undefined {
  const path = lineage(elementAt(node));
  const inside = path.slice(0, path.indexOf(root));
  if (
    inside.some((each) =>
      /font-(weight|style)|text-decoration/.test(each.getAttribute("style") ?? ""),
    )
  )
    unsupported("Formatting text that has a style attribute");
  return inside.find(({ localName }) => FORMATS[inputType][1].test(localName));
}

export function hasFormat(caret: RichCaret, inputType: string): boolean {
  const { map, element } = caret;
  const [start, end] = spanOf(caret);
  const nodes =
    start < end
      ? map.cells.slice(start, end).flatMap(({ node }) => node ?? [])
      : [map.positionAt(start)[0]];
  const isGiven = [...new Set(nodes)].every((node) => giverOf(node, element, inputType));
  return isGiven !== switchedFormats(element).has(inputType);
}

function unwrap(text: Node, giver: Element): void {
  const rest = giver.cloneNode();
  while (text.nextSibling) rest.appendChild(text.nextSibling);
  giver.after(text, ...(rest.firstChild ? [rest] : []));
  if (!giver.firstChild) giver.remove();
}

function wrap(text: Text, tag: string, href: string): void {
  const wrapper = text.ownerDocument.createElement(tag);
  if (href) wrapper.setAttribute("href", href);
  const isTwin = (node: Node | null): node is Element =>
    !!node?.cloneNode().isEqualNode(wrapper.cloneNode());
  text.replaceWith(wrapper);
  wrapper.append(text);
  const { previousSibling, nextSibling } = wrapper;
  if (isTwin(previousSibling)) wrapper.prepend(...previousSibling.childNodes);
  if (isTwin(nextSibling)) wrapper.append(...nextSibling.childNodes);
  for (const sibling of [previousSibling, nextSibling]) if (isTwin(sibling)) sibling.remove();
}

/** Adds or removes a format on the characters between two indexes. */
export function toggleFormat(
  map: TextMap,
  from: number,
  to: number,
  inputType: string,
  href = "",
): void {
  const lines: (typeof map.cells)[] = [[]];
  for (const cell of map.cells.slice(from, to)) {
    if (cell.node) lines.at(-1)!.push(cell);
    else lines.push([]);
  }
  const parts = lines.filter((cells) => cells.length);
  const givers = parts.map(([{ node }]) => giverOf(node!, map.root, inputType));
  for (const [index, cells] of parts.entries()) {
    const [{ node, offset }, last, giver] = [cells[0], cells.at(-1)!, givers[index]];
    const isSimple =
      !giver || (giver === node!.parentNode && !href && !/^(h\d|th)$/.test(giver.localName));
    if (!isText(node) || last.node !== node || !isSimple || !giver !== !givers[0])
      unsupported("Formatting text of mixed markup in a contenteditable");
    if (last.offset + 1 < node.length) node.splitText(last.offset + 1);
    const text = offset ? node.splitText(offset) : node;
    if (giver) unwrap(text, giver);
    else wrap(text, FORMATS[inputType][0], href);
  }
}
