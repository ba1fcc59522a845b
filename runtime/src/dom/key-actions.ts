/** What the browser does for a key that no listener has prevented. */

import { unsupported } from "../base/errors";
import { now } from "../base/timing";
import { windowOf } from "../base/patch";
import { editingHost, flatLineage, isTag } from "../base/tree";
import { inspect, styleOf } from "../css/computed-style";
import { resolve } from "../css/resolved-values";
import { layoutOf } from "../layout/geometry";
import type { Unit } from "./caret";
import { copy, paste } from "./clipboard";
import { enterDateField, isDateField, pressInDateField } from "./date-fields";
import { applyEdit, isPlainText, moveCaret, selectAll, type RichTextEditor } from "./editing";
import { fire, fireInputAndChange } from "./events";
import { focus, focusNext, focusedElement, isFocusable, radioGroup } from "./focus";
import { controlsOf, formOf, isNativelyDisabled } from "./form-controls";
import { isSubmitButton, requestSubmit } from "./form-submission";
import { SHORTCUT_MODIFIER, WORD_MODIFIER } from "./keys";
import { closeTopmost } from "./light-dismiss";
import { selectionOf } from "./selection";
import { commit, isTextField, setValue } from "./text-fields";

type Held = ReadonlySet<string>;

const BUTTON =
  "button, summary, input[type=button], input[type=submit], input[type=reset], input[type=file], input[type=image]";

const SHORTCUT_EDITS: Record<string, string | undefined> = {
  z: "historyUndo",
  y: "historyRedo",
  b: "formatBold",
  i: "formatItalic",
  u: "formatUnderline",
};
/** What a key moves the caret by: alone, and with the modifier for words. */
const MOVES: [RegExp, Unit, Unit][] = [
  [/^Arrow(Left|Right)$/, "character", "word"],
  [/^Arrow(Up|Down)$/, "line", "paragraph"],
  [/^(Home|End)$/, "lineboundary", "documentboundary"],
];
/** As a fraction of the visible height. */
const PAGE_STEP = 0.875;
const LINE_STEP = 40;
const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;

function activate(element: Element): void {
  if (!isNativelyDisabled(element)) fire(element, "click", { pointerType: "" }, "PointerEvent");
}

function runShortcut(
  editor: RichTextEditor,
  target: Element,
  letter: string,
  isShifted: boolean,
): void | Promise<void> {
  const hasCaret = isTextField(target) || !!selectionOf(target);
  if (!hasCaret && editingHost(target) && /[cvxyz]/.test(letter))
    unsupported(`The editing shortcut ${SHORTCUT_MODIFIER}+${letter}`);
  if (letter === "a" && !isShifted) return selectAll(target);
  if (!hasCaret) return;
  if (letter === "v") return paste(document, isShifted);
  if (isShifted) return letter === "z" ? applyEdit(editor, "historyRedo") : undefined;
  if (letter === "c" || letter === "x") return copy(document, letter === "c" ? "copy" : "cut");
  const inputType = SHORTCUT_EDITS[letter];
  return inputType ? applyEdit(editor, inputType) : undefined;
}

function pressTab(backwards: boolean): void {
  focusNext(backwards);
  const next = focusedElement();
  if (isDateField(next)) enterDateField(next, backwards ? "end" : "start");
  else if (isTag(next, "input") && isTextField(next)) selectAll(next);
}

function scrollByKey(target: Element, key: string): void {
  if (!layoutOf(target)) return;
  const isAcross = /Left|Right/.test(key);
  const scrolls = (each: Element): boolean =>
    /auto|scroll/.test(
      inspect(() => styleOf(each).declared[isAcross ? "overflow-x" : "overflow-y"]) ?? "",
    ) && (isAcross ? each.scrollWidth > each.clientWidth : each.scrollHeight > each.clientHeight);
  const box = flatLineage(target).find(scrolls);
  const height = box?.clientHeight ?? windowOf(target).innerHeight;
  const step = key.startsWith("Page")
    ? height * PAGE_STEP
    : key.startsWith("Arrow")
      ? LINE_STEP
      : 2 ** 30;
  const distance = /Down|Right|End/.test(key) ? step : -step;
  (box ?? windowOf(target)).scrollBy({ [isAcross ? "left" : "top"]: distance });
}

function refuseRightToLeft(target: Element): void {
  const text = isTextField(target) ? target.value : (editingHost(target)?.textContent ?? "");
  const isMarked = (each: Element): boolean => each.getAttribute("dir")?.toLowerCase() === "rtl";
  if (
    RIGHT_TO_LEFT.test(text) ||
    flatLineage(target).some(isMarked) ||
    inspect(() => resolve(target, "direction").value) === "rtl"
  )
    unsupported("Arrow keys in text or a control that runs from right to left");
}

export async function afterKeyDown(editor: RichTextEditor, key: string, held: Held): Promise<void> {
  const target = focusedElement();
  const [isShifted, byWord] = [held.has("Shift"), held.has(WORD_MODIFIER)];
  const isEditing = isTextField(target) || editingHost(target) !== undefined;
  if (/^Arrow(Left|Right)$/.test(key) && (isEditing || isTag(target, "input")) && layoutOf(target))
    refuseRightToLeft(target);
  if (key.length === 1) {
    if (held.has(SHORTCUT_MODIFIER) && !held.has("Alt"))
      await runShortcut(editor, target, key.toLowerCase(), isShifted);
  } else if (isDateField(target) && pressInDateField(target, key, isShifted)) return;
  else if (key === "Tab") pressTab(isShifted);
  else if (key === "Escape") {
    if (!isTag(target, "input") || target.type !== "search" || !target.value)
      return closeTopmost(document);
    selectAll(target);
    await applyEdit(editor, "deleteContentBackward");
  } else if (key === "Insert" || (key === "Delete" && isShifted && !byWord)) {
    const letter = key === "Delete" ? "x" : isShifted ? "v" : byWord && "c";
    if (letter) await runShortcut(editor, target, letter, false);
  } else if (key === "Backspace" || key === "Delete") {
    const reach = byWord ? "Word" : held.has(SHORTCUT_MODIFIER) ? "SoftLine" : "Content";
    await applyEdit(editor, `delete${reach}${key === "Delete" ? "Forward" : "Backward"}`);
  } else if (/^(Arrow|Page|Home$|End$)/.test(key) && !stepControl(target, key)) {
    if (!isEditing && isShifted && selectionOf(target)?.range?.collapsed === false)
      unsupported("Extending a selection by keys outside editable text");
    if (!isEditing) return scrollByKey(target, key);
    const [, plain, wide] = MOVES.find(([keys]) => keys.test(key)) ?? unsupported(`${key} in text`);
    if (!byWord && held.has(SHORTCUT_MODIFIER)) unsupported(`The editing shortcut Meta+${key}`);
    if (byWord || !(held.has("Alt") || held.has("Meta")))
      moveCaret(target, /Right|Down|End/.test(key), byWord ? wide : plain, isShifted);
  }
}

export async function afterKeyPress(
  editor: RichTextEditor,
  key: string,
  held: Held,
): Promise<void> {
  const target = focusedElement();
  if (isTag(target, "select")) return typeAhead(target, key);
  if (isDateField(target) && pressInDateField(target, key, false)) return;
  if (key === " " && !editingHost(target) && !target.matches(`${BUTTON}, input, textarea`))
    return scrollByKey(target, held.has("Shift") ? "PageUp" : "PageDown");
  if (key !== "Enter") return applyEdit(editor, "insertText", key);
  if (isTag(target, "textarea")) return applyEdit(editor, "insertLineBreak", "\n");
  const host = isTextField(target) ? undefined : editingHost(target);
  if (host)
    return applyEdit(
      editor,
      held.has("Shift") || isPlainText(host) ? "insertLineBreak" : "insertParagraph",
    );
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

/** Letters typed within a second of each other form a prefix. One repeated letter cycles through its options. */
function typeAhead(select: HTMLSelectElement, key: string): void {
  const earlier = typedAhead.get(select);
  const text = (earlier && now() - earlier.at < 1000 ? earlier.text : "") + key.toLowerCase();
  // Enter and Space only open and close the list. The arrow keys have already changed the selection.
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
