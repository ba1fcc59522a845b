/** The history of a document's edits. Keys that are typed in a row make one step. */

import { unsupported } from "../base/errors";
import { selectionOf } from "./selection";
import { caretOf, isTextField, writeField } from "./text-fields";

interface Snapshot {
  /** A field's text, or a contenteditable's markup. */
  text: string;
  anchor: number;
  focus: number;
}

interface Step {
  target: Element;
  before: Snapshot;
  after: Snapshot;
  isTyping: boolean;
}

type Direction = "historyUndo" | "historyRedo";

const histories = new WeakMap<Document, Record<Direction, Step[]>>();

function historyOf({ ownerDocument }: Element): Record<Direction, Step[]> {
  if (!histories.has(ownerDocument))
    histories.set(ownerDocument, { historyUndo: [], historyRedo: [] });
  return histories.get(ownerDocument)!;
}

export function snapshotOf(target: Element, caret: Omit<Snapshot, "text">): Snapshot {
  const text = isTextField(target) ? caretOf(target).text : target.innerHTML;
  return { text, anchor: caret.anchor, focus: caret.focus };
}

export function remember(step: Step): void {
  const { historyUndo, historyRedo } = historyOf(step.target);
  const last = historyUndo.at(-1);
  const goesOn =
    last?.isTyping &&
    last.target === step.target &&
    JSON.stringify(last.after) === JSON.stringify(step.before);
  if (goesOn && step.isTyping) last.after = step.after;
  else historyUndo.push(step);
  historyRedo.length = 0;
}

/** The element that an undo or a redo would change. */
export function nextInHistory(near: Element, direction: string): Element | undefined {
  return historyOf(near)[direction as Direction].at(-1)?.target;
}

export function travel(target: Element, direction: string): void {
  const history = historyOf(target);
  const undoes = direction === "historyUndo";
  const step = history[direction as Direction].pop()!;
  history[undoes ? "historyRedo" : "historyUndo"].push({ ...step, isTyping: false });
  const [from, to] = undoes ? [step.after, step.before] : [step.before, step.after];
  if (snapshotOf(target, from).text !== from.text)
    unsupported("Undoing an edit that a script has changed since");
  if (isTextField(target)) return writeField(target, to);
  // Chromium restores the original nodes, which matters if a script has a reference to one.
  if (/<(?!\/|(br?|div|p|i|u|strike)>|a href="[^"]*">)/.test(from.text + to.text))
    unsupported("Undoing an edit in a contenteditable that contains the page's own markup");
  target.innerHTML = to.text;
  selectionOf(target)!.caret(target)!.select(to.anchor, to.focus);
}
