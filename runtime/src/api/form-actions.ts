/** Filling fields and choosing options. */

import { editingHost, isTag } from "../base/tree";
import { applyEdit, isTextField, selectContents, setValue } from "../dom/editing";
import { fireInputAndChange } from "../dom/events";
import { focus } from "../dom/focus";
import { isNativelyDisabled } from "../dom/form-controls";
import { asUser } from "../dom/listeners";
import { selectionOf } from "../dom/selection";
import type { Driver } from "./driver";
import { controlOf } from "./element-state";
import { normalizeSpace } from "./text";

export type OptionChoice = string | { value?: string; label?: string; index?: number };

export async function fill(driver: Driver, element: Element, text: string): Promise<void> {
  if (typeof text !== "string") throw new Error(`value: expected string, got ${typeof text}`);
  const control = controlOf(element);
  let value = text;
  if (isTag(control, "input")) {
    if (/^(color|date|time|datetime-local|month|range|week)$/.test(control.type)) {
      return setWholeValue(
        control,
        control.type === "color" ? text.trim().toLowerCase() : text.trim(),
      );
    }
    const { type } = control;
    if (!isTextField(control)) throw new Error(`Input of type "${type}" cannot be filled`);
    if (type === "number" && Number.isNaN(Number((value = text.trim())))) {
      throw new Error("Cannot type text into input[type=number]");
    }
  } else if (!isTag(control, "textarea") && !editingHost(control)) {
    throw new Error("Element is not an <input>, <textarea> or [contenteditable] element");
  }
  const insert = (): unknown => value && applyEdit(driver.host, "insertText", value);
  // A rich-text editor needs a task for the selection event. Otherwise use one task, since a timer left by the last
  // action, which a browser would have run long ago, could take the focus away.
  const waits = !isTextField(control) && selectionOf(control);
  await asUser(() => {
    focus(isTextField(control) ? control : (editingHost(control) ?? control));
    selectContents(control);
    return waits || insert();
  });
  if (waits) await asUser(insert);
  if (!value) await driver.keyboard.press("Delete");
}

function setWholeValue(input: HTMLInputElement, value: string): void {
  focus(input);
  setValue(input, value);
  if (input.value !== value) throw new Error("Malformed value");
  fireInputAndChange(input);
}

function selectOf(element: Element): HTMLSelectElement {
  const control = controlOf(element);
  if (isTag(control, "select")) return control;
  throw new Error("Element is not a <select> element");
}

function isChosen(option: HTMLOptionElement, position: number, choice: OptionChoice): boolean {
  const label = option.getAttribute("label") ?? normalizeSpace(option.textContent ?? "");
  if (typeof choice === "string") return choice === option.value || choice === label;
  return (
    (choice.value ?? option.value) === option.value &&
    (choice.label ?? label) === label &&
    (choice.index ?? position) === position
  );
}

/** The options to select, or why they cannot be selected yet. */
export function findOptions(
  element: Element,
  choices: OptionChoice[],
): HTMLOptionElement[] | string {
  const select = selectOf(element);
  const options = [...select.options];
  const groups = select.multiple || !choices.length ? choices.map((choice) => [choice]) : [choices];
  const found = groups.map((group) =>
    options.find((option, index) => group.some((choice) => isChosen(option, index, choice))),
  );
  if (found.includes(undefined)) return "did not find some options";
  if (found.some((option) => isNativelyDisabled(option!)))
    return "option being selected is not enabled";
  return options.filter((option) => found.includes(option));
}

export function selectOptions(element: Element, choices: OptionChoice[]): string[] {
  const select = selectOf(element);
  const found = findOptions(element, choices);
  const chosen = typeof found === "string" ? [] : found;
  if (select.multiple)
    for (const option of select.options) option.selected = chosen.includes(option);
  else select.selectedIndex = [...select.options].indexOf(chosen[0]);
  fireInputAndChange(select);
  return chosen.map((option) => option.value);
}
