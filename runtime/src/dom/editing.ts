/** An edit of whatever has the focus: `beforeinput`, the change, and `input`. */

import { unsupported } from "../base/errors";
import { editingHost } from "../base/tree";
import { move, reachOf, type Unit } from "./caret";
import { editAtEnd, leaveEnd, selectWhole, type RichTextEditor } from "./harness-editing";
import { fire, fireInput } from "./events";
import { focusedElement } from "./focus";
import { isNativelyDisabled } from "./form-controls";
import { formatsAt, isFormat, switchedFormats, toggleFormat } from "./formatting";
import { insertLineBreak, insertParagraph, replaceText } from "./rich-text";
import { endsOf, selectionOf, type RichCaret } from "./selection";
import { caretOf, changeField, isTextField } from "./text-fields";
import { TextMap } from "./text-map";
import { nextInHistory, remember, snapshotOf, travel } from "./undo";

export type { Edit, RichTextEditor } from "./harness-editing";
export { isTextField, setValue } from "./text-fields";

export interface EditOptions {
  /** The edit comes from `execCommand`, so there is no `beforeinput`. */
  isCommand?: boolean;
  /** What is being pasted. */
  dataTransfer?: DataTransfer;
  hasMarkup?: boolean;
}

const TYPING = /^(insert(Text|Paragraph|LineBreak)$|delete(Content|Word))/;

/** The selection's `version` after inserting several lines. Chromium may leave the caret before their end. */
const afterLines = new WeakMap<Element, number>();

export const isPlainText = (host: Element): boolean =>
  host.getAttribute("contenteditable") === "plaintext-only";

/** The field or contenteditable that an edit would change. */
export function editTarget(document: Document): Element | undefined {
  const focused = focusedElement(document);
  if (!isTextField(focused)) return selectionOf(document)?.host;
  return focused.hasAttribute("readonly") || isNativelyDisabled(focused) ? undefined : focused;
}

/** Selects what Control+A would select while the element has the focus. */
export function selectAll(element: Element): void {
  const selection = selectionOf(element);
  if (!selection && !isTextField(element)) return selectWhole(element);
  const root = editingHost(element) ?? element.ownerDocument.body;
  const caret = isTextField(element) ? caretOf(element) : selection!.caret(root)!;
  caret.select(0, caret.text.length);
}

/** Selects as Playwright does before it fills an element. */
export function selectContents(element: Element): void {
  const selection = selectionOf(element);
  if (!selection || isTextField(element)) selectAll(element);
  else selection.set([element, 0], [element, element.childNodes.length]);
}

export function placeCaret(element: Element, offset = Infinity): void {
  const caret = isTextField(element) && caretOf(element);
  if (caret) caret.select(Math.min(offset, caret.text.length));
}

export function moveCaret(
  element: Element,
  forwards: boolean,
  unit: Unit,
  extendsSelection: boolean,
): void {
  const selection = selectionOf(element);
  const caret = isTextField(element) ? caretOf(element) : selection?.caret();
  if (caret) move(caret, forwards, unit, extendsSelection);
  else if (!selection) leaveEnd(editingHost(element)!, forwards, unit.endsWith("boundary"));
}

/** Returns the new selection, or undefined if nothing has changed. */
function changeRichText(
  caret: RichCaret,
  inputType: string,
  text: string,
): [number, number] | undefined {
  const { element: host, map } = caret;
  const [from, to] = reachOf(caret, inputType);
  const formats = switchedFormats(host);
  if (isFormat(inputType)) {
    if (from < to) toggleFormat(map, from, to, inputType, text);
    else if (text) unsupported("Making a link without a selection");
    else if (!formats.delete(inputType)) formats.add(inputType);
    return [caret.anchor, caret.focus];
  }
  if (inputType.startsWith("delete") && from === to) {
    // Backspace takes the last empty block away.
    if (map.text || !inputType.endsWith("Backward") || !host.querySelector(":not(br)"))
      return undefined;
    host.replaceChildren();
    return [0, 0];
  }
  // Chromium inserts no text in an empty block, unless a style gives the block a height.
  if (!map.text && host.querySelector("p:empty, div:empty") && !host.querySelector("br"))
    unsupported("Typing in a contenteditable that contains only an empty block");
  const breaks =
    inputType === "insertLineBreak" || (isPlainText(host) && inputType !== "insertText");
  const lines = /Paragraph|LineBreak/.test(inputType) ? ["", ""] : text.split(/\r\n?|\n/);
  let at = from;
  for (const [index, line] of lines.entries()) {
    if (index) (breaks ? insertLineBreak : insertParagraph)(new TextMap(host), at++);
    if (index && line) replaceText(new TextMap(host), at, at, line);
    else if (!index && (line || from < to)) replaceText(map, from, to, line);
    for (const format of line ? formats : [])
      toggleFormat(new TextMap(host), at, at + line.length, format);
    at += line.length;
  }
  return [at, at];
}

/** False if nothing has changed. */
function editRichText(target: Element, inputType: string, text: string): boolean {
  const selection = selectionOf(target)!;
  const caret = selection.caret()!;
  if (afterLines.get(target) === selection.version)
    unsupported("Editing where an inserted text of several lines has left the caret");
  const before = snapshotOf(target, caret);
  const deleted =
    inputType.startsWith("delete") && caret.map.cells[reachOf(caret, inputType)[0]]?.node;
  const formats = deleted ? formatsAt(deleted) : [];
  const [anchor, focus = 0] = changeRichText(caret, inputType, text) ?? [];
  if (anchor === undefined) return false;
  const after = snapshotOf(target, { anchor, focus });
  if (after.text === before.text && isFormat(inputType)) return true;
  const changed = selection.caret(target)!;
  changed.select(Math.min(anchor, changed.text.length), Math.min(focus, changed.text.length));
  // The range may have moved with the text already.
  selection.changed();
  if (inputType === "insertText" && text.includes("\n")) afterLines.set(target, selection.version);
  remember({ target, before, after, isTyping: TYPING.test(inputType) });
  // Text typed next keeps the formatting of the deleted text.
  const kept = formats.length ? formatsAt(selection.range!.startContainer) : [];
  for (const format of formats) if (!kept.includes(format)) switchedFormats(target).add(format);
  return true;
}

function targetRanges(target: Element, inputType: string): StaticRange[] {
  const selection = selectionOf(target);
  const caret =
    isTextField(target) || inputType.startsWith("history") ? undefined : selection?.caret();
  if (!selection || !caret) return [];
  const [from, to] = reachOf(caret, inputType);
  const { map } = caret;
  const isAsSet = caret.anchor !== caret.focus && !inputType.startsWith("delete");
  if (isAsSet) return [selection.staticRange(...endsOf(selection.range!))];
  return [selection.staticRange(map.positionAt(from, from < to), map.positionAt(to))];
}

/** Returns false if a listener cancels the edit. */
function announce(target: Element, inputType: string, text: string, more: object): boolean {
  const ranges = targetRanges(target, inputType);
  if (
    !fireInput(target, "beforeinput", inputType, text, {
      ...more,
      getTargetRanges: () => [...ranges],
    })
  )
    return false;
  if (!selectionOf(target) || !/^insert(Text|Paragraph|LineBreak)$/.test(inputType)) return true;
  // React's `onBeforeInput` listens for the legacy `textInput` event.
  return fire(target, "textInput", { data: inputType === "insertText" ? text : "\n" }, "TextEvent");
}

/** False if there is nothing to edit. */
export function edit(
  document: Document,
  inputType: string,
  text = "",
  options: EditOptions = {},
): boolean {
  const isHistory = inputType.startsWith("history");
  const find = (): Element | undefined =>
    isHistory ? nextInHistory(document.documentElement, inputType) : editTarget(document);
  let target = find();
  if (!target || (isFormat(inputType) && (isTextField(target) || isPlainText(target))))
    return false;
  const { dataTransfer } = options;
  const more = dataTransfer && !isTextField(target) ? { dataTransfer, data: null } : {};
  if (!options.isCommand && !announce(target, inputType, text, more)) return true;
  // A listener may have moved the selection.
  if (!(target = find())) return true;
  if (isHistory) travel(target, inputType);
  else if (isTextField(target)) {
    const before = snapshotOf(target, caretOf(target));
    const entered = changeField(
      target,
      inputType,
      /Paragraph|LineBreak/.test(inputType) ? "\n" : text,
    );
    if (entered === undefined) return true;
    text = entered;
    remember({
      target,
      before,
      after: snapshotOf(target, caretOf(target)),
      isTyping: TYPING.test(inputType),
    });
  } else if (options.hasMarkup && !isPlainText(target))
    unsupported("Pasting markup or files into a contenteditable");
  else if (!editRichText(target, inputType, text)) return true;
  fireInput(target, "input", inputType, text, more);
  return true;
}

/** An edit by the keyboard. */
export async function applyEdit(
  editor: RichTextEditor,
  inputType: string,
  text = "",
): Promise<void> {
  const focused = focusedElement();
  const editable = isTextField(focused) ? undefined : editingHost(focused);
  if (editable && !selectionOf(editable)) return editAtEnd(editor, editable, inputType, text);
  if (editable || isTextField(focused)) edit(focused.ownerDocument, inputType, text);
}
