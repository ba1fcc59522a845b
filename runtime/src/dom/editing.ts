/** Changing the text of an input, a textarea or a contenteditable as typing does. */

import { unsupported } from "../base/errors";
import { windowOf } from "../base/patch";
import { editingHost, isTag } from "../base/tree";
import { fire, fireChange } from "./events";
import { focusedElement } from "./focus";
import { isNativelyDisabled } from "./form-controls";

export type Field = HTMLInputElement | HTMLTextAreaElement;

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

interface Text {
  value: string;
  start: number;
  end: number;
}

/** Number and email inputs hide their caret and half-typed text, so both are kept here. */
const drafts = new WeakMap<Field, Text & { reported: string }>();
const valuesBeforeEditing = new WeakMap<Field, string>();
const edits = new WeakMap<Element, { typed: string; reported: string }>();
/** In a contenteditable, the caret is at the end unless one of these says otherwise. */
let wholeSelected: Element | undefined;
let caretLost: Element | undefined;

export function isTextField(element: Element): element is Field {
  if (isTag(element, "textarea")) return true;
  return (
    isTag(element, "input") && /^(text|email|number|password|search|tel|url)$/.test(element.type)
  );
}

function hidesCaret(field: Field): boolean {
  return field.type === "number" || field.type === "email";
}

function read(field: Field): Text {
  const { value } = field;
  if (!hidesCaret(field)) {
    return {
      value,
      start: field.selectionStart ?? value.length,
      end: field.selectionEnd ?? value.length,
    };
  }
  const draft = drafts.get(field);
  return draft?.reported === value ? draft : { value, start: value.length, end: value.length };
}

export function selectedText(field: Field): string {
  const { value, start, end } = read(field);
  return value.slice(start, end);
}

function select(field: Field, text: Text): void {
  if (hidesCaret(field)) drafts.set(field, { ...text, reported: field.value });
  else field.setSelectionRange(text.start, text.end);
}

/** Goes past React's own setter, which would hide the change from React. */
export function setValue(field: Field, value: string): void {
  Reflect.set(Object.getPrototypeOf(field), "value", value, field);
}

/** What the user has typed into a field, unless a script has changed its value since. */
export function typedText(field: Element & { value: string }): string | undefined {
  const edit = edits.get(field);
  return edit && edit.reported === field.value ? edit.typed : undefined;
}

export function forgetEdits(field: Element): void {
  for (const store of [edits, drafts, valuesBeforeEditing]) store.delete(field as Field);
}

export function forgetSelection(): void {
  wholeSelected = caretLost = undefined;
}

export function selectAll(element: Element): void {
  if (isTextField(element)) {
    const { value } = read(element);
    select(element, { value, start: 0, end: value.length });
    return;
  }
  forgetSelection();
  wholeSelected = editingHost(element);
  if (!wholeSelected) windowOf(element).getSelection()?.selectAllChildren(element);
}

export function placeCaret(element: Element, offset = Infinity): void {
  if (!isTextField(element)) return;
  const { value } = read(element);
  const caret = Math.max(0, Math.min(offset, value.length));
  select(element, { value, start: caret, end: caret });
}

export function moveCaret(element: Element, key: string, extendsSelection: boolean): void {
  if (!isTextField(element)) {
    const editable = editingHost(element);
    const staysAtEnd = key === "End" || (/Right|Down/.test(key) && caretLost !== editable);
    forgetSelection();
    if (editable?.textContent && !staysAtEnd) caretLost = editable;
    return;
  }
  const { value, start, end } = read(element);
  const lineEnd = value.indexOf("\n", end);
  const isRange = start !== end && !extendsSelection;
  const offsets: Record<string, number> = {
    ArrowLeft: isRange ? start : Math.max(start - 1, 0),
    ArrowRight: isRange ? end : Math.min(end + 1, value.length),
    Home: value.slice(0, start).lastIndexOf("\n") + 1,
    End: lineEnd < 0 ? value.length : lineEnd,
    ArrowUp: 0,
    ArrowDown: value.length,
  };
  if (/Up|Down/.test(key) && value.includes("\n")) unsupported(`${key} in text of several lines`);
  const offset = offsets[key];
  if (!extendsSelection) placeCaret(element, offset);
  else select(element, { value, start: Math.min(start, offset), end: Math.max(end, offset) });
}

/** Sends `change` if the field was edited since it got focus. */
export function commit(field: Field): void {
  const before = valuesBeforeEditing.get(field);
  valuesBeforeEditing.delete(field);
  if (before !== undefined && before !== field.value) fireChange(field);
}

function commitOnBlur(event: Event): void {
  commit((event.composedPath()[0] ?? event.target) as Field);
}

function fireInput(
  target: Element,
  type: "beforeinput" | "input",
  edit: { inputType: string; text: string },
) {
  const data = /^insert(Text|FromPaste)$/.test(edit.inputType) ? edit.text : null;
  const fields = { inputType: edit.inputType, data, cancelable: type === "beforeinput" };
  return fire(
    target,
    type,
    { ...fields, isComposing: false, getTargetRanges: () => [] },
    "InputEvent",
  );
}

export function editField(field: Field, inputType: string, typed: string): void {
  if (field.hasAttribute("readonly") || isNativelyDisabled(field)) return;
  if (!fireInput(field, "beforeinput", { inputType, text: typed })) return;
  const current = read(field);
  let [head, tail] = [current.value.slice(0, current.start), current.value.slice(current.end)];
  if (current.start === current.end) {
    if (inputType === "deleteContentBackward") head = head.replace(/.$/su, "");
    if (inputType === "deleteContentForward") tail = tail.replace(/^./su, "");
  }
  let text = isTag(field, "textarea")
    ? typed
    : typed.replace(/[\r\n]+$/, "").replace(/\r?\n/g, " ");
  const limit = Number.parseInt(field.getAttribute("maxlength") ?? "");
  if (field.type === "number") text = text.replace(/[^\d.eE+-]/g, "");
  else if (limit >= 0) text = text.slice(0, Math.max(0, limit - head.length - tail.length));
  const value = head + text + tail;
  if (!text && value === current.value) return;

  if (!valuesBeforeEditing.has(field)) valuesBeforeEditing.set(field, field.value);
  windowOf(field).addEventListener("blur", commitOnBlur, true);
  const number = value.replace(/\.$/, "");
  setValue(field, field.type !== "number" ? value : Number.isNaN(Number(number)) ? "" : number);
  edits.set(field, { typed: value, reported: field.value });
  const caret = head.length + text.length;
  select(field, { value, start: caret, end: caret });
  fireInput(field, "input", { inputType, text });
}

function editContent(editable: HTMLElement, edit: Edit): void {
  if (!fireInput(editable, "beforeinput", edit)) return;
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
  fireInput(editable, "input", edit);
}

/** Applies an edit to whatever has focus. */
export async function applyEdit(
  editor: RichTextEditor,
  inputType: Edit["inputType"],
  text = "",
): Promise<void> {
  const target = focusedElement();
  if (isTextField(target)) return editField(target, inputType, text);
  if (isTag(target, "input") && /date|time|month|week/.test(target.type)) {
    unsupported(`Typing into an input of type ${target.type}`);
  }
  const editable = editingHost(target);
  if (!editable) return;
  if (caretLost === editable) unsupported("Typing after moving the caret in a contenteditable");
  const edit = { inputType, text, replacesAll: wholeSelected === editable };
  forgetSelection();
  if (!(await editor.edit?.(editable, edit))) editContent(editable, edit);
}
