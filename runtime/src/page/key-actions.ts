/** What the browser does for a key that no listener has prevented. */

import { applyEdit, commit, isTextField, moveCaret, selectAll, setValue } from "./editing";
import { unsupported } from "./errors";
import { fire, fireInputAndChange } from "./events";
import { focus, focusNext, focusedElement, radioGroup } from "./focus";
import type { Host } from "./host";
import { SHORTCUT_MODIFIER } from "./keys";
import { isNativelyDisabled } from "./state";
import { editingHost, isTag } from "./tree";

type Held = ReadonlySet<string>;

const BUTTON =
  "button, summary, input[type=button], input[type=submit], input[type=reset], input[type=file]";

function activate(element: Element): void {
  if (!isNativelyDisabled(element)) fire(element, "click", { pointerType: "" }, "PointerEvent");
}

export async function afterKeyDown(host: Host, key: string, held: Held): Promise<void> {
  const target = focusedElement();
  const isEditing = isTextField(target) || editingHost(target) !== undefined;
  if (held.has(SHORTCUT_MODIFIER) && key.toLowerCase() === "a") return selectAll(target);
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
  } else if (key === "Backspace") await applyEdit(host, "deleteContentBackward");
  else if (key === "Delete") await applyEdit(host, "deleteContentForward");
  else if (/^(Arrow|Home$|End$)/.test(key) && !stepControl(target, key) && isEditing) {
    moveCaret(target, key, held.has("Shift"));
  }
}

export async function afterKeyPress(host: Host, key: string, held: Held): Promise<void> {
  const target = focusedElement();
  if (key !== "Enter") return applyEdit(host, "insertText", key);
  if (isTag(target, "textarea")) return applyEdit(host, "insertLineBreak", "\n");
  if (editingHost(target))
    return applyEdit(host, held.has("Shift") ? "insertLineBreak" : "insertParagraph");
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
  const { form } = input;
  if (!form) return;
  const controls = [
    ...input.ownerDocument.querySelectorAll<HTMLInputElement>("button, input"),
  ].filter((control) => control.form === form);
  const submitter = controls.find(
    (control) => control.type === "submit" || control.type === "image",
  );
  if (submitter) activate(submitter);
  else if (controls.filter(isTextField).length <= 1) form.requestSubmit();
}

/** Arrow keys on radios, drop-downs, numbers and sliders. False for any other element. */
function stepControl(control: Element, key: string): boolean {
  const forwards = key === "ArrowDown" || key === "ArrowRight";
  if (isTag(control, "select")) {
    const options = [...control.options].filter((option) => !isNativelyDisabled(option));
    const current = options.findIndex((option) => option.selected);
    const next =
      options[{ Home: 0, End: options.length - 1 }[key] ?? current + (forwards ? 1 : -1)];
    if (next && !next.selected) {
      control.selectedIndex = [...control.options].indexOf(next);
      fireInputAndChange(control);
    }
    return true;
  }
  if (!isTag(control, "input")) return false;
  if (control.type === "radio" && key.startsWith("Arrow")) {
    const group = radioGroup(control).filter((radio) => !radio.disabled);
    const next = group[(group.indexOf(control) + (forwards ? 1 : group.length - 1)) % group.length];
    focus(next);
    activate(next);
    return true;
  }
  const isRange = control.type === "range";
  if (!isRange && !(control.type === "number" && /Up|Down/.test(key))) return false;
  const min = Number(control.min || (isRange ? 0 : -Infinity));
  const max = Number(control.max || (isRange ? 100 : Infinity));
  const step = (Number(control.step) || 1) * (/Up|Right/.test(key) ? 1 : -1);
  const wanted = { Home: min, End: max }[key] ?? Number((Number(control.value) + step).toFixed(10));
  const value = String(Math.min(max, Math.max(min, wanted)));
  if (value !== control.value) {
    setValue(control, value);
    fireInputAndChange(control);
  }
  return true;
}
