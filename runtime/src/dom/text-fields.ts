/** The text and the caret of an input or a textarea, as typing changes them. */

import { isTag } from "../base/tree";
import { reachOf, spanOf, type Caret } from "./caret";
import { fireChange } from "./events";
import { library } from "./library";
import { queueEvent, selectionOf } from "./selection";

export type Field = HTMLInputElement | HTMLTextAreaElement;

type Draft = Pick<Caret, "text" | "anchor" | "focus">;

/** Number and email inputs hide their caret and half-typed text, so both are kept here. */
const drafts = new WeakMap<Field, Draft & { reported: string }>();
const valuesBeforeEditing = new WeakMap<Field, string>();
const edits = new WeakMap<Element, { typed: string; reported: string }>();
let isUserSelecting = false;

export function isTextField(element: Element): element is Field {
  if (isTag(element, "textarea")) return true;
  return (
    isTag(element, "input") && /^(text|email|number|password|search|tel|url)$/.test(element.type)
  );
}

const hidesCaret = (field: Field): boolean => field.type === "number" || field.type === "email";

/** Bypasses a framework's own accessors, which would hide a change from the framework or give a false value. */
export function setValue(field: Field, value: string): void {
  Reflect.set(Object.getPrototypeOf(field), "value", value, field);
}

const valueOf = (field: Field): string => Reflect.get(Object.getPrototypeOf(field), "value", field);

function read(field: Field): Draft {
  const text = valueOf(field);
  const draft = drafts.get(field);
  if (hidesCaret(field) && draft?.reported === text) return draft;
  const given = hidesCaret(field)
    ? library.hiddenSelection?.(field)
    : [field.selectionStart, field.selectionEnd];
  const ends = [0, 1].map((end) => Math.min(given?.[end] ?? Infinity, text.length));
  const [anchor, focus] = field.selectionDirection === "backward" ? ends.reverse() : ends;
  return { text, anchor, focus };
}

function select(field: Field, draft: Draft): void {
  const direction = draft.focus < draft.anchor ? "backward" : "forward";
  isUserSelecting = true;
  if (hidesCaret(field)) {
    drafts.set(field, { ...draft, reported: valueOf(field) });
    noteFieldSelection(field);
  } else field.setSelectionRange(...spanOf(draft), direction);
  isUserSelecting = false;
}

export function caretOf(field: Field): Caret {
  const { text, anchor, focus } = read(field);
  return {
    element: field,
    text,
    anchor,
    focus,
    select: (from, to = from) => select(field, { text, anchor: from, focus: to }),
  };
}

export function selectedText(field: Field): string {
  const draft = read(field);
  return draft.text.slice(...spanOf(draft));
}

/** Call it when a field's selection has changed. */
export function noteFieldSelection(field: Field): void {
  const selection = selectionOf(field);
  if (!selection) return;
  selection.version++;
  queueEvent(field, "selectionchange");
  if (!isUserSelecting || selectedText(field)) queueEvent(field, "select");
}

/** What the user has typed into a field, unless a script has changed its value since. */
export function typedText(field: Element & { value: string }): string | undefined {
  const edit = edits.get(field);
  return edit && edit.reported === field.value ? edit.typed : undefined;
}

export function forgetEdits(field: Element): void {
  for (const store of [edits, drafts, valuesBeforeEditing]) store.delete(field as Field);
}

/** Sends `change` if the field was edited since it got focus. */
export function commit(field: Field): void {
  const before = valuesBeforeEditing.get(field);
  valuesBeforeEditing.delete(field);
  if (before !== undefined && before !== field.value) fireChange(field);
}

/** Sets the field's text, as a user edit. */
export function writeField(field: Field, draft: Draft): void {
  if (!valuesBeforeEditing.has(field)) valuesBeforeEditing.set(field, field.value);
  const { text } = draft;
  const number = text.replace(/\.$/, "");
  setValue(field, field.type !== "number" ? text : Number.isNaN(Number(number)) ? "" : number);
  edits.set(field, { typed: text, reported: field.value });
  select(field, draft);
  if (selectionOf(field)) queueEvent(field, "selectionchange");
}

/** The characters of `typed` that a number input accepts. */
function numberPart(head: string, typed: string, tail: string): string {
  let taken = "";
  for (const char of typed)
    if (/^[+-]?\d*\.?\d*(e[+-]?\d*)?$/i.test(head + taken + char + tail)) taken += char;
  return taken;
}

/** Returns the inserted text, or undefined if nothing has changed. */
export function changeField(field: Field, inputType: string, typed: string): string | undefined {
  const caret = caretOf(field);
  const [start, end] = reachOf(caret, inputType);
  const [head, tail] = [caret.text.slice(0, start), caret.text.slice(end)];
  let text = isTag(field, "textarea")
    ? typed.replace(/\r\n?/g, "\n")
    : typed.replace(/[\r\n]+$/, "").replace(/\r?\n/g, " ");
  const limit = Number.parseInt(field.getAttribute("maxlength") ?? "");
  if (field.type === "number") text = numberPart(head, text, tail);
  else if (limit >= 0) text = text.slice(0, Math.max(0, limit - head.length - tail.length));
  if (!text && start === end) return undefined;
  const at = start + text.length;
  writeField(field, { text: head + text + tail, anchor: at, focus: at });
  return text;
}
