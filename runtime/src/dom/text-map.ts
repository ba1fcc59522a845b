/** An element's rendered text as one string, with the place in the DOM of each index. Lines never wrap here. */

import { childrenOf, isElement, lineage, TEXT_NODE } from "../base/tree";
import { inspect, isOutOfFlow, styleOf } from "../css/computed-style";

export type Position = readonly [node: Node, offset: number];

/** One character. The line break between two blocks has no node. */
interface Cell {
  char: string;
  node?: Node;
  offset: number;
  /** The cell's position in tree order. */
  order: number;
}

/** Stands for an image, a control, or anything else that the caret steps over. */
export const OBJECT = "\ufffc";
const REPLACED = /^(audio|canvas|embed|hr|iframe|img|input|object|select|svg|textarea|video)$/;

export const isText = (node: Node | null | undefined): node is Text => node?.nodeType === TEXT_NODE;
export const elementAt = (node: Node): Element =>
  isElement(node) ? node : (node.parentElement ?? (node.getRootNode() as ShadowRoot).host);
export const isBlock = (node: Node): boolean =>
  isElement(node) && !/^(inline|contents|none|ruby)/.test(styleOf(node).display);
export const keepsSpaces = (node: Node): boolean =>
  /^(pre$|pre-wrap|break-spaces|preserve)/.test(styleOf(elementAt(node)).whiteSpace) ||
  !!elementAt(node).closest("[contenteditable=plaintext-only]");

/** Editors pin markers and handles beside their text, where the caret never goes. */
function takesPart(element: Element): boolean {
  const { rendered, declared } = styleOf(element);
  return (
    rendered && !(isOutOfFlow(declared) && element.getAttribute("contenteditable") === "false")
  );
}

export function beside(node: Node, side: 0 | 1): Position {
  return [node.parentNode!, childrenOf(node.parentNode!).indexOf(node) + side];
}

function edgeOf({ node, offset }: Cell, side: 0 | 1): Position {
  return isText(node) ? [node, offset + side] : beside(node!, side);
}

export class TextMap {
  readonly root: Element;
  readonly cells: Cell[] = [];
  readonly text: string;
  /** Where the caret goes on each line that starts at this index. */
  private readonly lineStarts = new Map<number, Position>();
  private readonly orders = new Map<Node, { enter: number; exit: number }>();
  private count = 0;
  /** The pending line break, which becomes a cell if another line follows. */
  private lineEnd: Cell | undefined = { char: "\n", offset: 0, order: 0 };
  /** A pending space, which is rendered only if more text follows on its line. */
  private space: Cell | undefined;

  constructor(root: Element) {
    this.root = root;
    inspect(() => this.visit(root), root.ownerDocument);
    this.text = this.cells.map(({ char }) => char).join("");
  }

  /** A caret sticks to the character before it, and the start of a range to the one after. */
  positionAt(index: number, isStart = false): Position {
    const next = this.cells[index];
    if (isStart && next && next.char !== "\n") return edgeOf(next, 0);
    if (index && !this.lineStarts.has(index)) return edgeOf(this.cells[index - 1], 1);
    return this.lineStarts.get(index) ?? [this.root, 0];
  }

  indexOf([node, offset]: Position): number {
    const own = this.orders.get(node);
    const child = this.orders.get(node.childNodes[offset]);
    const around =
      own ??
      lineage(elementAt(node))
        .map((each) => this.orders.get(each))
        .find(Boolean);
    if (!around) {
      const range = this.root.ownerDocument.createRange();
      range.setStart(node, offset);
      const isAfter =
        node.getRootNode() === this.root.getRootNode() && range.comparePoint(this.root, 0) < 0;
      return isAfter ? this.cells.length : 0;
    }
    const order = own && isText(node) ? own.enter + offset + 1 : (child?.enter ?? around.exit);
    const index = this.cells.findIndex((cell) => cell.order >= order);
    return index < 0 ? this.cells.length : index;
  }

  /** Whether a block starts or ends at the character, which may be off either end of the text. */
  isBlockEdge(index: number): boolean {
    return !this.cells[index]?.node;
  }

  blockOf(node: Node): Element {
    return lineage(elementAt(node)).find((each) => each === this.root || isBlock(each))!;
  }

  private visit(node: Node): void {
    const enter = ++this.count;
    if (isText(node)) this.addText(node);
    else if (isElement(node) && (node === this.root || takesPart(node))) {
      const hasLines = node !== this.root && isBlock(node);
      const isObject =
        REPLACED.test(node.localName) || node.getAttribute("contenteditable") === "false";
      if (hasLines) this.endBlock();
      if (node.localName === "br") this.add({ char: "\n", node, offset: 0, order: enter });
      else if (isObject && node !== this.root)
        this.add({ char: OBJECT, node, offset: 0, order: enter });
      else for (const child of childrenOf(node)) this.visit(child);
      this.orders.set(node, { enter, exit: ++this.count });
      if (hasLines) this.endBlock();
      return;
    }
    this.orders.set(node, { enter, exit: ++this.count });
  }

  private addText(node: Text): void {
    const { data } = node;
    const keepsLines = styleOf(elementAt(node)).whiteSpace === "pre-line";
    const collapsible = keepsSpaces(node) ? "" : keepsLines ? " \t" : " \t\r\n";
    for (let offset = 0; offset < data.length; offset++) {
      const cell = { char: data[offset], node, offset, order: ++this.count };
      if (!collapsible.includes(cell.char)) this.add(cell);
      else if (!this.lineEnd) this.space ??= { ...cell, char: " " };
    }
  }

  private add(cell: Cell): void {
    if (this.lineEnd) {
      if (this.lineStarts.size) this.cells.push(this.lineEnd);
      this.lineStarts.set(this.cells.length, edgeOf(cell, 0));
    }
    this.lineEnd = cell.char === "\n" ? cell : undefined;
    if (!this.lineEnd) this.cells.push(...(this.space ? [this.space] : []), cell);
    this.space = undefined;
  }

  /** A `<br>` at the end of a block only keeps its line from collapsing. */
  private endBlock(): void {
    if (!this.lineEnd || this.lineEnd.node)
      this.lineEnd = { char: "\n", offset: 0, order: this.count };
    this.space = undefined;
  }
}
