/** `getSelection()`. jsdom's knows nothing of the focus, of text fields or of shadow trees. */

import { approximate } from "../base/capabilities";
import { unsupported } from "../base/errors";
import { defineAll, domError, wrapMethod, type DomWindow } from "../base/patch";
import { lineage } from "../base/tree";
import { inspect } from "../css/computed-style";
import { move, type Unit } from "./caret";
import { DocumentSelection, endsOf, rangeBetween } from "./selection";
import { caretOf, selectedText } from "./text-fields";
import { beside, elementAt, isBlock, isText, OBJECT, TextMap, type Position } from "./text-map";

type Scope = Document | ShadowRoot;

const UNITS = /^(character|word|(line|paragraph)(boundary)?|documentboundary)$/;
const RANGE_MOVES =
  "collapse selectNode selectNodeContents setEnd setEndAfter setEndBefore setStart setStartAfter setStartBefore";

/** The selected text as it is rendered. */
export function textOf({ field, range, document }: DocumentSelection): string {
  if (field) return selectedText(field);
  if (!range || range.collapsed) return "";
  const around = range.commonAncestorContainer;
  const path = lineage(around === document ? document.documentElement : elementAt(around));
  const map = new TextMap(
    inspect(() => path.find((each) => isBlock(each) || !each.parentElement), document) ?? path[0],
  );
  const [start, end] = endsOf(range).map((each) => map.indexOf(each));
  const endsParagraph = (index: number): boolean =>
    map.isBlockEdge(index) && map.blockOf(map.positionAt(index)[0]).localName === "p";
  const chars = map.cells
    .slice(start, end)
    .map(({ char }, index) => (index && endsParagraph(start + index) ? "\n\n" : char));
  return chars.join("").replaceAll(OBJECT, "");
}

/** Retargets a position for the given trees: a position in another shadow tree moves beside that tree's host. */
function seenFrom(scopes: Node[], position: Position, side: 0 | 1 = 0): Position | undefined {
  const root = position[0].getRootNode() as ShadowRoot;
  if (scopes.includes(root)) return position;
  return root.host?.parentNode ? seenFrom(scopes, beside(root.host, side), side) : undefined;
}

class ScopedSelection {
  readonly #state: DocumentSelection;
  readonly #scope: Scope;

  constructor(state: DocumentSelection, scope: Scope) {
    this.#state = state;
    this.#scope = scope;
  }

  get #ends(): Position[] {
    const { field, ends, guessed, version } = this.#state;
    if (guessed === version) approximate("hit-testing");
    const own = field?.isConnected ? [beside(field, 0), beside(field, 0)] : ends;
    return own.flatMap((end) => [seenFrom([this.#scope], end)].filter((each) => !!each));
  }

  get anchorNode(): Node | null {
    return this.#ends[0]?.[0] ?? null;
  }

  get anchorOffset(): number {
    return this.#ends[0]?.[1] ?? 0;
  }

  get focusNode(): Node | null {
    return this.#ends[1]?.[0] ?? null;
  }

  get focusOffset(): number {
    return this.#ends[1]?.[1] ?? 0;
  }

  get isCollapsed(): boolean {
    const [anchor, focus] = this.#ends;
    return !anchor || (anchor[0] === focus[0] && anchor[1] === focus[1]);
  }

  get rangeCount(): number {
    return this.#ends.length ? 1 : 0;
  }

  get type(): string {
    const { field, range } = this.#state;
    if (!this.rangeCount) return "None";
    return (field ? selectedText(field) : !range?.collapsed) ? "Range" : "Caret";
  }

  get direction(): string {
    return this.type !== "Range" ? "none" : this.#state.isBackward ? "backward" : "forward";
  }

  getRangeAt(index: number): Range {
    const { range } = this.#state;
    if (index || !this.rangeCount)
      throw domError(this.#scope, "IndexSizeError", `${index} is not a valid index.`);
    return range?.startContainer.getRootNode() === this.#scope
      ? range
      : rangeBetween(this.#ends[0]);
  }

  getComposedRanges(options?: { shadowRoots?: ShadowRoot[] }): StaticRange[] {
    const { range, field, document } = this.#state;
    const scopes = [document, ...(options?.shadowRoots ?? [])];
    const ends = field?.isConnected ? [beside(field, 0), beside(field, 1)] : range && endsOf(range);
    const [start, end] = ends?.map((each, side) => seenFrom(scopes, each, side as 0 | 1)) ?? [];
    return start && end ? [this.#state.staticRange(start, end)] : [];
  }

  addRange(range: Range): void {
    if (!this.rangeCount && this.#owns(range.startContainer)) this.#state.setRange(range);
  }

  removeRange(range: Range): void {
    if (range !== this.#state.range)
      throw domError(this.#scope, "NotFoundError", "Range not found.");
    this.removeAllRanges();
  }

  removeAllRanges(): void {
    this.#state.setRange(undefined);
  }

  collapse(node: Node | null, offset = 0): void {
    if (!node) this.removeAllRanges();
    else if (this.#owns(node)) this.#state.set([node, offset]);
  }

  collapseToStart(): void {
    this.#state.set(this.#required()[this.#state.isBackward ? 1 : 0]);
  }

  collapseToEnd(): void {
    this.#state.set(this.#required()[this.#state.isBackward ? 0 : 1]);
  }

  extend(node: Node, offset = 0): void {
    this.setBaseAndExtent(...this.#required()[0], node, offset);
  }

  setBaseAndExtent(anchor: Node, anchorOffset: number, focus: Node, focusOffset: number): void {
    if (this.#owns(anchor) && this.#owns(focus))
      this.#state.set([anchor, anchorOffset], [focus, focusOffset]);
  }

  selectAllChildren(node: Node): void {
    this.setBaseAndExtent(node, 0, node, node.childNodes.length);
  }

  modify(alter = "", direction = "", granularity = ""): void {
    const state = this.#state;
    const unit = granularity.toLowerCase();
    if (unit.startsWith("sentence")) unsupported("Moving the caret by sentences");
    if (!this.rangeCount || !UNITS.test(unit)) return;
    const caret = state.field
      ? caretOf(state.field)
      : state.caret(state.host ?? state.document.body)!;
    move(caret, /^(forward|right)$/i.test(direction), unit as Unit, /^extend$/i.test(alter));
  }

  deleteFromDocument(): void {
    this.#state.range?.deleteContents();
  }

  containsNode(node: Node, isPartly = false): boolean {
    const { range } = this.#state;
    if (range?.startContainer.getRootNode() !== node.getRootNode()) return false;
    if (isPartly) return range.intersectsNode(node);
    const length = isText(node) ? node.length : node.childNodes.length;
    return [0, length].every((offset) => range.isPointInRange(node, offset));
  }

  toString(): string {
    return textOf(this.#state);
  }

  #owns(node: Node): boolean {
    return node.getRootNode({ composed: true }) === this.#state.document;
  }

  #required(): Position[] {
    if (!this.rangeCount)
      throw domError(this.#scope, "InvalidStateError", "There is no selection.");
    return this.#state.range ? this.#state.ends : this.#ends;
  }
}

for (const [alias, name] of Object.entries({
  baseNode: "anchorNode",
  baseOffset: "anchorOffset",
  extentNode: "focusNode",
  extentOffset: "focusOffset",
  empty: "removeAllRanges",
  setPosition: "collapse",
})) {
  const { prototype } = ScopedSelection;
  Object.defineProperty(prototype, alias, Object.getOwnPropertyDescriptor(prototype, name)!);
}

export function installSelection(window: DomWindow, inPage: (task: () => void) => void): void {
  const state = new DocumentSelection(window.document, inPage);
  // A class for each window, whose page may patch it.
  class Selection extends ScopedSelection {}
  const made = new WeakMap<Scope, Selection>();
  function getSelection(this: Scope): Selection | null {
    if ((this.ownerDocument ?? this) !== state.document) return null;
    return made.get(this) ?? made.set(this, new Selection(state, this)).get(this)!;
  }
  defineAll(window, { Selection, getSelection: () => getSelection.call(state.document) });
  for (const { prototype } of [window.Document, window.ShadowRoot])
    defineAll(prototype, { getSelection });
  for (const name of RANGE_MOVES.split(" ")) {
    wrapMethod(window.Range.prototype, name, (original) => {
      return function (this: Range, ...args: unknown[]) {
        original.apply(this, args);
        if (this === state.range) state.changed();
      };
    });
  }
}
