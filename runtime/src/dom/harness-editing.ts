/** A contenteditable on a harness, which has no caret: text goes in at the end, or through the glue. */

import { unsupported } from "../base/errors";
import { windowOf } from "../base/patch";
import { editingHost } from "../base/tree";
import { fireInput } from "./events";

/** One change to a contenteditable, named as in `InputEvent.inputType`. */
export interface Edit {
  inputType:
    | "insertText"
    | "insertParagraph"
    | "insertLineBreak"
    | "deleteContentBackward"
    | "deleteContentForward";
  text: string;
  /** Everything is selected first, as by `fill` or after Control+A. */
  replacesAll: boolean;
}

export interface RichTextEditor {
  /** Applies an edit through a rich-text editor's own API; false leaves it to the runtime. */
  edit?(editable: HTMLElement, edit: Edit): boolean | Promise<boolean>;
}

/** The caret is at the end unless one of these variables is set. */
let wholeSelected: Element | undefined;
let caretLost: Element | undefined;

export function forgetSelection(): void {
  wholeSelected = caretLost = undefined;
}

export function selectWhole(element: Element): void {
  forgetSelection();
  wholeSelected = editingHost(element);
  if (!wholeSelected) windowOf(element).getSelection()?.selectAllChildren(element);
}

export function leaveEnd(editable: Element, forwards: boolean, isToLineEnd: boolean): void {
  const staysAtEnd = forwards && (isToLineEnd || caretLost !== editable);
  forgetSelection();
  if (editable.textContent && !staysAtEnd) caretLost = editable;
}

function editContent(editable: HTMLElement, edit: Edit): void {
  if (!fireInput(editable, "beforeinput", edit.inputType, edit.text)) return;
  const document = editable.ownerDocument;
  if (edit.replacesAll) editable.replaceChildren();
  let block: Element = editable;
  while (block.lastChild === block.lastElementChild && block.lastElementChild?.matches("p, div")) {
    block = block.lastElementChild;
  }
  if (edit.inputType === "insertText") block.append(edit.text);
  else if (edit.inputType === "insertLineBreak") block.append(document.createElement("br"));
  else if (edit.inputType === "insertParagraph") editable.append(document.createElement("div"));
  else if (!edit.replacesAll) {
    let last: Node = editable;
    while (last.lastChild) last = last.lastChild;
    if (edit.inputType === "deleteContentForward" || last === editable) return;
    if (last.nodeValue) last.nodeValue = last.nodeValue.replace(/.$/su, "");
    if (!last.nodeValue) last.parentNode?.removeChild(last);
  }
  editable.normalize();
  fireInput(editable, "input", edit.inputType, edit.text);
}

export async function editAtEnd(
  editor: RichTextEditor,
  editable: HTMLElement,
  inputType: string,
  text: string,
): Promise<void> {
  if (!/^(insert(Text|Paragraph|LineBreak)$|deleteContent)/.test(inputType))
    unsupported(`The edit ${inputType} in a contenteditable`);
  if (caretLost === editable) unsupported("Typing after moving the caret in a contenteditable");
  const edit = { inputType, text, replacesAll: wholeSelected === editable } as Edit;
  forgetSelection();
  if (!(await editor.edit?.(editable, edit))) editContent(editable, edit);
}
