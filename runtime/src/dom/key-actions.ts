/** What the browser does for a key that no listener has prevented. */

import { unsupported } from "../base/errors";
import { now } from "../base/timing";
import { editingHost, isTag } from "../base/tree";
import { copy, paste } from "./clipboard";
import {
  applyEdit,
  commit,
  isTextField,
  moveCaret,
  selectAll,
  setValue,
  type RichTextEditor,
} from "./editing";
import { fire, fireInputAndChange } from "./events";
import { focus, focusNext, focusedElement, isFocusable, radioGroup } from "./focus";
import { controlsOf, formOf, isNativelyDisabled } from "./form-controls";
import { isSubmitButton, requestSubmit } from "./form-submission";
import { SHORTCUT_MODIFIER } from "./keys";
import { closeTopmost } from "./light-dismiss";

type Held = ReadonlySet<string>;

const BUTTON =
  "button, summary, input[type=button], input[type=submit], input[type=reset], input[type=file], input[type=image]";

function activate(element: Element): void {
  if (!isNativelyDisabled(element)) fire(element, "click", { pointerType: "" }, "PointerEvent");
}

export async function afterKeyDown(editor: RichTextEditor, key: string, held: Held): Promise<void> {
  const target = focusedElement();
  const isEditing = isTextField(target) || editingHost(target) !== undefined;
  if (held.has(SHORTCUT_MODIFIER) && key.toLowerCase() === "a") return selectAll(target);
  if (held.has(SHORTCUT_MODIFIER) && !held.has("Shift") && isTextField(target)) {
    if (/^[cx]$/i.test(key)) return copy(target, /c/i.test(key) ? "copy" : "cut");
    if (/^v$/i.test(key)) return paste(target);
  }
  if (
    held.has(SHORTCUT_MODIFIER) &&
    isEditing &&
    /^([cvxyz]|Backspace|Delete|Arrow.*)$/i.test(key)
  ) {
    unsupported(`The editing shortcut ${SHORTCUT_MODIFIER}+${key}`);
  }
  if (key === "Tab") {
    focusNext(held.has("Shift"));
    if (isTag(focusedElement(), "input") && isTextField(focusedElement()))
      selectAll(focusedElement());
  } else if (key === "Escape") {
    if (!isTag(target, "input") || target.type !== "search" || !target.value)
      return closeTopmost(document);
    selectAll(target);
    await applyEdit(editor, "deleteContentBackward");
  } else if (key === "Backspace") await applyEdit(editor, "deleteContentBackward");
  else if (key === "Delete") await applyEdit(editor, "deleteContentForward");
  else if (/^(Arrow|Page|Home$|End$)/.test(key) && !stepControl(target, key) && isEditing) {
    if (key.startsWith("Page")) unsupported(`${key} in text`);
    moveCaret(target, key, held.has("Shift"));
  }
}

export async function afterKeyPress(
  editor: RichTextEditor,
  key: string,
  held: Held,
): Promise<void> {
  const target = focusedElement();
  if (isTag(target, "select")) return typeAhead(target, key);
  if (key !== "Enter") return applyEdit(editor, "insertText", key);
  if (isTag(target, "textarea")) return applyEdit(editor, "insertLineBreak", "\n");
  if (editingHost(target))
    return applyEdit(editor, held.has("Shift") ? "insertLineBreak" : "insertParagraph");
  if (target.matches(`a[href], ${BUTTON}`)) activate(target);
  else if (isTag(target, "input")) submitImplicitly(target);
}

export function afterSpaceUp(target: Element): void {
  if (target.matches(`${BUTTON}, input[type=checkbox], input[type=radio]`)) activate(target);
}

function submitImplicitly(input: HTMLInputElement): void {
  if (!fire(input, "beforeinput", { inputType: "insertLineBreak", data: null }, "InputEvent"))
    return;
  commit(input);
  const form = formOf(input);
  if (!form) return;
  const controls = controlsOf(form);
  const submitter = controls.find(isSubmitButton);
  const fields = controls.filter((control) => isTag(control, "input") && isTextField(control));
  if (submitter) activate(submitter);
  else if (fields.length === 1 && fields[0] === input) requestSubmit(form);
}

function choose(select: HTMLSelectElement, option: HTMLOptionElement | undefined): void {
  if (!option || option.selected) return;
  select.selectedIndex = [...select.options].indexOf(option);
  fireInputAndChange(select);
}

const enabledOptions = (select: HTMLSelectElement): HTMLOptionElement[] =>
  [...select.options].filter((option) => !isNativelyDisabled(option));

const typedAhead = new WeakMap<Element, { text: string; at: number }>();

/** Letters that follow one another within a second make one prefix; one letter steps through its options. */
function typeAhead(select: HTMLSelectElement, key: string): void {
  const earlier = typedAhead.get(select);
  const text = (earlier && now() - earlier.at < 1000 ? earlier.text : "") + key.toLowerCase();
  // These open and close the list, whose choice the arrow keys have made already.
  if (key === "Enter" || text === " ") return;
  typedAhead.set(select, { text, at: now() });
  const isOneLetter = new Set(text).size === 1;
  const options = enabledOptions(select);
  const start = options.findIndex((option) => option.selected) + (isOneLetter ? 1 : 0);
  const prefix = isOneLetter ? text[0] : text;
  const inTurn = [...options.slice(start), ...options.slice(0, start)];
  choose(
    select,
    inTurn.find((option) => option.textContent?.trim().toLowerCase().startsWith(prefix)),
  );
}

/** Arrow keys on radios, drop-downs, numbers and sliders. False for any other element. */
function stepControl(control: Element, key: string): boolean {
  const forwards = key === "ArrowDown" || key === "ArrowRight";
  if (isTag(control, "select")) {
    if (key.startsWith("Page")) unsupported(`${key} in a <select>`);
    const options = enabledOptions(control);
    const current = options.findIndex((option) => option.selected);
    choose(
      control,
      options[{ Home: 0, End: options.length - 1 }[key] ?? current + (forwards ? 1 : -1)],
    );
    return true;
  }
  if (!isTag(control, "input")) return false;
  if (/date|time|month|week/.test(control.type))
    unsupported(`${key} in an input of type ${control.type}`);
  if (control.type === "radio" && key.startsWith("Arrow")) {
    const group = radioGroup(control).filter(isFocusable);
    const next = group[(group.indexOf(control) + (forwards ? 1 : group.length - 1)) % group.length];
    focus(next);
    activate(next);
    return true;
  }
  const isRange = control.type === "range";
  if (!isRange && !(control.type === "number" && /Arrow(Up|Down)/.test(key))) return false;
  if (!isRange && control.readOnly) return true;
  const min = Number(control.min || (isRange ? 0 : -Infinity));
  const max = Number(control.max || (isRange ? 100 : Infinity));
  const size = Math.max(Number(control.step) || 1, key.startsWith("Page") ? (max - min) / 10 : 0);
  const step = /Up|Right/.test(key) ? size : -size;
  const wanted = { Home: min, End: max }[key] ?? Number((Number(control.value) + step).toFixed(10));
  const value = String(Math.min(max, Math.max(min, wanted)));
  if (value !== control.value) {
    setValue(control, value);
    fireInputAndChange(control);
  }
  return true;
}
