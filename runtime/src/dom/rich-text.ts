/** How Chromium changes a contenteditable's markup on typing, deletion and a new line. */

import { unsupported } from "../base/errors";
import { childrenOf, isElement, lineage } from "../base/tree";
import { lineAround } from "./caret";
import { rangeBetween } from "./selection";
import {
  beside,
  elementAt,
  isBlock,
  isText,
  keepsSpaces,
  OBJECT,
  TextMap,
  type Position,
} from "./text-map";

const NBSP = "\u00a0";
const CONTAINER =
  /^(a|b|code|div|em|font|h\d|i|li|mark|ol|p|pre|s|span|strike|strong|su[bp]|u|ul|blockquote)$/;

/** The tag of a new paragraph, where a page has chosen one. */
export const paragraphTags = new WeakMap<Document, string>();

const isBr = (node: Node | null | undefined): node is HTMLBRElement => node?.nodeName === "BR";
const newBr = (near: Node): Element => near.ownerDocument!.createElement("br");
const isHollow = (node: Node): boolean =>
  isText(node)
    ? !node.data
    : isElement(node) && CONTAINER.test(node.localName) && childrenOf(node).every(isHollow);

/** The child of `block` that is at the position, or contains it. */
function topAt(block: Node, [node, offset]: Position): Node | null {
  if (node === block) return node.childNodes[offset] ?? null;
  return node.parentNode === block ? node : topAt(block, [node.parentNode!, 0]);
}

/** Keeps the spaces between two offsets from collapsing, by converting to and from no-break spaces. */
function showSpaces(node: Node | null | undefined, from: number, to = from): void {
  if (!isText(node) || !node.isConnected || keepsSpaces(node)) return;
  const next = node.nextSibling;
  for (const { 0: run, index } of node.data.matchAll(/[ \u00a0]+/g)) {
    const end = index + run.length;
    if (end < from || index > to) continue;
    const isLast = end === node.length && !(isText(next) && /^\S/.test(next.data));
    let spaces = run.length === 1 && index ? " " : "".padEnd(run.length, `${NBSP} `);
    if (isLast) spaces = spaces.slice(0, -1) + NBSP;
    if (spaces !== run) node.replaceData(index, run.length, spaces);
  }
}

/** Removes collapsed white space next to an edit, which would otherwise become visible. */
function withoutHiddenSpace(map: TextMap, indexes: number[]): TextMap {
  for (const index of indexes) {
    const [node, offset] = map.positionAt(index);
    if (!isText(node) || keepsSpaces(node)) continue;
    const shown = map.cells.flatMap((cell) => (cell.node === node ? cell.offset : []));
    const { length } = node;
    const start = node.data.slice(0, offset).replace(/[ \t\n]+$/, "").length;
    const end = length - node.data.slice(offset).replace(/^[ \t\n]+/, "").length;
    const kept = shown.some((at) => at >= start && at < end) ? " " : "";
    if (node.data.slice(start, end) === kept) continue;
    node.replaceData(start, end - start, kept);
    map = new TextMap(map.root);
  }
  return map;
}

/** Removes a node that an edit has emptied, and its ancestors below `limit`. Returns where it was. */
function prune(position: Position, limit: Node): Position {
  const [node] = position;
  if (node === limit || !node.parentNode || !isHollow(node)) return position;
  const gap = beside(node, 0);
  node.parentNode.removeChild(node);
  return prune(gap, limit);
}

/** The `<br>` or newline that comes next in a block. */
function breakAt([node, offset]: Position, block: Node): Position | undefined {
  if (isText(node) && offset < node.length)
    return node.data[offset] === "\n" && keepsSpaces(node) ? [node, offset] : undefined;
  const next = node.childNodes[offset];
  if (next)
    return isBr(next)
      ? [next, 0]
      : isBlock(next) || !(isText(next) || next.firstChild)
        ? undefined
        : breakAt([next, 0], block);
  return node === block ? undefined : breakAt(beside(node, 1), block);
}

function insertNode([node, offset]: Position, inserted: Node): void {
  if (!isText(node)) node.insertBefore(inserted, node.childNodes[offset] ?? null);
  else if (!offset) node.before(inserted);
  else if (offset === node.length) node.after(inserted);
  else node.splitText(offset).before(inserted);
}

function insertText(position: Position, text: string): Position {
  let [node, offset] = position;
  if (!isText(node)) {
    insertNode(position, (node = node.ownerDocument!.createTextNode(text)));
    offset = 0;
  } else node.insertData(offset, text);
  return [node, offset];
}

/** Text that is typed at either end of a link stays out of it. */
function outsideLink(map: TextMap, index: number): Position {
  const position = map.positionAt(index);
  const link = elementAt(position[0]).closest("a[href]");
  if (!link || isBlock(link) || !map.root.contains(link.parentNode)) return position;
  const [holdsLast, holdsNext] = [index - 1, index].map((at) =>
    link.contains(map.cells[at]?.node ?? null),
  );
  if (holdsLast === holdsNext) return position;
  const next = holdsLast && link.nextSibling;
  return next && isText(next) ? [next, 0] : beside(link, holdsLast ? 1 : 0);
}

/** Moves a line, from its first node on, to the end of another block's line. */
function joinLines(
  map: TextMap,
  start: Position,
  first: Element,
  line: Node | null,
  last: Element,
): void {
  const moved: Node[] = [];
  let next = line;
  for (; next && !isBlock(next) && !isBr(next); next = next.nextSibling) moved.push(next);
  if (isBr(next)) next.remove();
  const hasOwnLook = [first, last].some(({ localName }) => /^(h\d|pre)$/.test(localName));
  if (hasOwnLook && first.localName !== last.localName && !moved.every(isHollow))
    unsupported(`Joining a <${last.localName}> to a <${first.localName}> in a contenteditable`);
  const top = topAt(first, start);
  const before = start[0] === first ? top : top!.nextSibling;
  for (const node of moved) {
    if (isHollow(node)) node.parentNode!.removeChild(node);
    else if (node !== before) first.insertBefore(node, before);
  }
  if (!last.contains(first)) prune([last, 0], first.contains(last) ? first : map.root);
}

/** Replaces the characters between two indexes with one line of text, which may be empty. */
export function replaceText(given: TextMap, from: number, to: number, text: string): void {
  const map = withoutHiddenSpace(given, [from, to]);
  const { cells, root } = map;
  let start = from === to ? outsideLink(map, from) : map.positionAt(from, true);
  const end = map.positionAt(to);
  const [first, last] = [map.blockOf(start[0]), map.blockOf(end[0])];
  if (first.closest("td, th") !== last.closest("td, th"))
    unsupported("Deleting across the cells of a table");
  const isBlockObject = (cell?: { char: string; node?: Node }): boolean =>
    cell?.char === OBJECT && isBlock(cell.node!);
  if (from < to && [cells[from - 1], cells[to]].some(isBlockObject))
    unsupported("Deleting next to a block that cannot be edited");
  const startsLine = lineAround(map.text, from)[0] === from;
  const endsLine = lineAround(map.text, to)[1] === to;
  const line = first === last ? null : topAt(last, end);
  if (from < to) rangeBetween(start, end).deleteContents();
  if (text) start = insertText(start, text);
  if (first !== last) joinLines(map, start, first, line, last);
  else if (end[0] !== start[0] && from < to && !end[0].contains(start[0])) prune(end, first);
  if (!text) start = prune(start, first);
  const after: Position = [start[0], start[1] + text.length];
  // The last line of a block needs a `<br>` while it is empty, and only then.
  if (startsLine && endsLine && map.isBlockEdge(to)) {
    const [holder, offset] = breakAt(after, first) ?? [];
    if (!text && !holder) insertNode(start, newBr(root));
    else if (text && isText(holder)) holder.deleteData(offset!, 1);
    else if (text && isBr(holder)) holder.remove();
  }
  showSpaces(start[0], start[1], after[1]);
  if (!text && cells[from - 1]?.char === " ")
    showSpaces(cells[from - 1].node, cells[from - 1].offset);
  if (!text && cells[to]?.node !== start[0]) showSpaces(cells[to]?.node, 0);
}

export function insertLineBreak(given: TextMap, index: number): void {
  const map = withoutHiddenSpace(given, [index]);
  if (!isBlock(map.root) && index === map.text.length)
    unsupported("Enter at the end of an inline contenteditable");
  const position = outsideLink(map, index);
  const needsHolder = map.isBlockEdge(index) && !breakAt(position, map.blockOf(position[0]));
  if (keepsSpaces(position[0])) return void insertText(position, needsHolder ? "\n\n" : "\n");
  const br = newBr(map.root);
  insertNode(position, br);
  if (needsHolder) br.after(newBr(br));
  showSpaces(br.nextSibling, 0);
  if (isText(br.previousSibling)) showSpaces(br.previousSibling, br.previousSibling.length);
}

/** Gives an empty block a placeholder `<br>`, inside its inline elements. */
function holdOpen(block: Element): void {
  if (!childrenOf(block).every(isHollow)) return;
  let inner = block;
  while (inner.firstElementChild && inner.firstElementChild.localName !== "a")
    inner = inner.firstElementChild;
  inner.replaceChildren(newBr(block));
}

export function insertParagraph(given: TextMap, index: number): void {
  const map = withoutHiddenSpace(given, [index]);
  const { root } = map;
  const position = outsideLink(map, index);
  const block = map.blockOf(position[0]);
  if (!isBlock(block) || /^t[dh]$/.test(block.localName)) return insertLineBreak(map, index);
  const [isFirst, isLast] = [map.isBlockEdge(index - 1), map.isBlockEdge(index)];
  const item = lineage(block).find(
    (each) => /^(li|blockquote)$/.test(each.localName) && root.contains(each.parentNode),
  );
  if (item && (item !== block || (isFirst && isLast)))
    unsupported(`Enter at this place of a <${item.localName}> in a contenteditable`);
  const plain = (): Element =>
    root.ownerDocument.createElement(paragraphTags.get(root.ownerDocument) ?? "div");
  const isPlain = block === root || (isLast && /^h\d$/.test(block.localName));
  const added = isPlain ? plain() : (block.cloneNode() as Element);
  let stop = block === root ? topAt(root, position) : null;
  while (stop && !isBlock(stop)) stop = stop.nextSibling;
  if (isFirst && !isLast) {
    if (block === root) root.insertBefore(added, topAt(root, position));
    else block.before(added);
    return holdOpen(added);
  }
  const end: Position = stop ? beside(stop, 0) : [block, block.childNodes.length];
  added.append(rangeBetween(position, end).extractContents());
  if (block === root) root.insertBefore(added, stop);
  else block.after(added);
  if (!isLast) prune([added.firstChild!, 0], added);
  holdOpen(added);
  const gap = prune(position, block);
  if (block === root && isFirst) holdOpen(root.insertBefore(plain(), added));
  else if (isFirst || map.text[index - 1] === "\n") insertNode(gap, newBr(root));
  showSpaces(position[0], position[1]);
  showSpaces(new TextMap(added).positionAt(0)[0], 0);
}
