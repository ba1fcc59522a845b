/** A document's selection: its position, how it follows the focus, and `selectionchange`. */

import { windowOf } from "../base/patch";
import { inNextTask } from "../base/timing";
import { editingHost, lineage } from "../base/tree";
import type { Caret } from "./caret";
import { fireAt } from "./events";
import { focus, focusedElement } from "./focus";
import { isTextField, type Field } from "./text-fields";
import { elementAt, TextMap, type Position } from "./text-map";

export interface RichCaret extends Caret {
  map: TextMap;
}

const selections = new WeakMap<Document, DocumentSelection>();
const queued = new WeakMap<Node, Set<string>>();

/** Undefined on a harness, which keeps the selection of its DOM library. */
export const selectionOf = (node: Node): DocumentSelection | undefined =>
  selections.get(node.ownerDocument ?? (node as Document));

/** Fires the event in a later task. Repeated calls until then are coalesced. */
export function queueEvent(target: Node, type: "select" | "selectionchange"): void {
  const types = queued.get(target) ?? new Set();
  if (types.has(type)) return;
  queued.set(target, types.add(type));
  void inNextTask(() => {
    types.delete(type);
    selectionOf(target)?.inPage(() =>
      fireAt(target as Element, type, { bubbles: !!target.ownerDocument }),
    );
  });
}

export function rangeBetween(start: Position, end: Position = start): Range {
  const range = (start[0].ownerDocument ?? (start[0] as Document)).createRange();
  range.setStart(...start);
  if (end === start) range.collapse(true);
  else range.setEnd(...end);
  return range;
}

export function endsOf(range: AbstractRange): [Position, Position] {
  return [
    [range.startContainer, range.startOffset],
    [range.endContainer, range.endOffset],
  ];
}

export class DocumentSelection {
  readonly document: Document;
  /** Runs our task as a task of the page, unless the page has closed. */
  readonly inPage: (task: () => void) => void;
  /** The range may lie in a shadow tree. */
  range: Range | undefined;
  /** The text field that has the selection in place of a range. */
  field: Field | undefined;
  isBackward = false;
  /** The `version` at which a click placed the caret in an element without consulting the layout. */
  guessed = -1;
  /** Counts the changes. */
  version = 0;

  constructor(document: Document, inPage: (task: () => void) => void) {
    this.document = document;
    this.inPage = inPage;
    selections.set(document, this);
  }

  /** The anchor and the focus. */
  get ends(): Position[] {
    const ends = this.range ? endsOf(this.range) : [];
    return this.isBackward ? ends.reverse() : ends;
  }

  /** The contenteditable that contains the selection. */
  get host(): HTMLElement | undefined {
    const around = this.range?.commonAncestorContainer;
    return around?.isConnected && around !== this.document
      ? editingHost(elementAt(around))
      : undefined;
  }

  setRange(range: Range | undefined, isBackward = false): void {
    const before = [this.field, ...this.ends.flat()];
    Object.assign(this, { range, isBackward, field: undefined });
    const after = [undefined, ...this.ends.flat()];
    if (before.length !== after.length || before.some((each, index) => each !== after[index]))
      this.changed();
  }

  set(anchor: Position, to: Position = anchor): void {
    const range = rangeBetween(anchor);
    const isBackward =
      to !== anchor &&
      to[0].getRootNode() === anchor[0].getRootNode() &&
      range.comparePoint(...to) < 0;
    if (to !== anchor) range[isBackward ? "setStart" : "setEnd"](...to);
    this.setRange(range, isBackward);
  }

  /** A selection inside a contenteditable also focuses it. */
  changed(): void {
    this.version++;
    queueEvent(this.document, "selectionchange");
    const { host } = this;
    if (host && !lineage(focusedElement(this.document)).includes(host)) focus(host);
  }

  /** The selection as indexes into the text of its contenteditable, or else of `root`. */
  caret(root: Element | undefined = this.host): RichCaret | undefined {
    if (!root) return undefined;
    const map = new TextMap(root);
    const [anchor = 0, to = 0] = this.ends.map((end) => map.indexOf(end));
    const select = (from: number, until = from): void =>
      from === until
        ? this.set(map.positionAt(from))
        : this.set(map.positionAt(from, from < until), map.positionAt(until, until < from));
    return { element: root, map, text: map.text, anchor, focus: to, select };
  }

  /** Called when the focus moves, before the focus events. A mouse press places the caret itself. */
  follow(focused: Element | null, isByPointer: boolean): void {
    if (focused && isTextField(focused)) {
      if (this.field === focused) return;
      Object.assign(this, { range: undefined, field: focused, version: this.version + 1 });
      queueEvent(focused, "selectionchange");
    } else if (focused && editingHost(focused) === focused) {
      if (this.host !== focused && !isByPointer) this.caret(focused)!.select(0);
    } else if (this.field) this.setRange(undefined);
  }

  staticRange(start: Position, end: Position): StaticRange {
    const [[startContainer, startOffset], [endContainer, endOffset]] = [start, end];
    const init = { startContainer, startOffset, endContainer, endOffset };
    return new (windowOf(this.document).StaticRange)(init);
  }
}
