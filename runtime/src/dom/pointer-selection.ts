/** What a press of the mouse selects. The nominal layout says which character is under it. */

import { approximate } from "../base/capabilities";
import { editingHost, flatLineage, flatParent, isTag, lineage } from "../base/tree";
import { inspect } from "../css/computed-style";
import { metricsOf } from "../css/metrics";
import { resolve } from "../css/resolved-values";
import { layoutOf } from "../layout/geometry";
import { lineAround, type Caret } from "./caret";
import { enterDateField, isDateField } from "./date-fields";
import { placeCaret, selectAll } from "./editing";
import { forgetSelection } from "./harness-editing";
import { fire } from "./events";
import { pointerAt } from "./pointer-position";
import { selectionOf, type RichCaret } from "./selection";
import { textOf } from "./selection-api";
import { caretOf, isTextField } from "./text-fields";
import { elementAt, isBlock, isText } from "./text-map";

/** In ems, underestimated: a test that clicks and types usually expects the caret at the end of the text. */
const CHARACTER_WIDTH = 0.42;
const LINE_HEIGHT = 1.2;
/** The share of a line's free space that lies before its text. */
const SHARES_BEFORE: Record<string, number | undefined> = { center: 0.5, right: 1, end: 1 };

/** `user-select` needs the full cascade, so it is read only where it could affect a selection. */
function startsSelection(target: Element, isAtStake: boolean): boolean {
  for (const each of flatLineage(target)) {
    const choice = isAtStake ? resolve(each, "user-select").value : "auto";
    if (choice !== "auto") return choice !== "none";
    const isLink = isTag(each, "a") && each.hasAttribute("href");
    if (isLink || /^(button|img|input|select|summary)$/.test(each.localName)) return false;
    if (each.getAttribute("draggable") === "true") return false;
  }
  return true;
}

/** The outermost element in an unbroken chain of ancestors with `user-select: all`. */
function selectedAsOne(element: Element | undefined): Element | undefined {
  const isAll = element && resolve(element, "user-select").value === "all";
  return isAll ? (selectedAsOne(flatParent(element)) ?? element) : undefined;
}

/** The text index under the mouse, within the target's range from `from` to `to`. */
function indexUnder(target: Element, caret: Caret | RichCaret, from: number, to: number): number {
  const layout = layoutOf(target)!;
  const box = from < to && layout.frameOf(target);
  if (!box) return to;
  approximate("hit-testing");
  const { x, y } = pointerAt();
  const { fontSize } = metricsOf(target);
  const starts = [from];
  for (let at = from; at < to; at++) if (caret.text[at] === "\n") starts.push(at + 1);
  const cornerOf = (start: number, line: number): { x: number; y: number } => {
    const node = "map" in caret ? caret.map.positionAt(start, true)[0] : undefined;
    const own = node && (layout.frameOf(node) ?? layout.frameOf(elementAt(node)));
    return own || { x: box.x, y: box.y + line * LINE_HEIGHT * fontSize };
  };
  const line = Math.max(
    0,
    starts.map((start, index) => cornerOf(start, index).y <= y).lastIndexOf(true),
  );
  const [start, end] = [starts[line], Math.min(to, lineAround(caret.text, starts[line])[1])];
  const isInline = "map" in caret && !isBlock(target);
  const width = isInline ? box.width / (to - from) : CHARACTER_WIDTH * fontSize;
  const rows = isTag(target, "input")
    ? 0
    : Math.floor((y - cornerOf(start, line).y) / (LINE_HEIGHT * fontSize));
  const alignment = inspect(() => resolve(target, "text-align").value);
  const share = isInline ? 0 : (SHARES_BEFORE[alignment] ?? 0);
  const left = share
    ? box.x + share * Math.max(0, box.width - (end - start) * width)
    : cornerOf(start, line).x;
  const offset = (x - left + Math.max(rows, 0) * box.width) / width;
  return Math.min(end, start + Math.max(0, Math.round(offset) || 0));
}

/** Past the end of a line that is not the last, the word is the line break. */
function wordAround(text: string, at: number): [number, number] {
  const segments = new Intl.Segmenter("en", { granularity: "word" }).segment(text);
  const word = segments.containing(Math.min(at, text.length - 1));
  const isPastEnd = at === text.length && !word?.isWordLike;
  return word && !isPastEnd ? [word.index, word.index + word.segment.length] : [at, at];
}

function paragraphAround(text: string, at: number): [number, number] {
  const [start, end] = lineAround(text, at);
  return [start, Math.min(end + 1, text.length)];
}

export function selectAt(
  target: Element,
  clicks: number,
  extendsSelection: boolean,
  isForMenu: boolean,
): void {
  const selection = selectionOf(target);
  if (!selection) {
    forgetSelection();
    return clicks === 3 ? selectAll(target) : placeCaret(target);
  }
  if (isForMenu && textOf(selection)) return;
  if (isDateField(target)) return enterDateField(target, "click");
  let caret: Caret;
  let span: [number, number];
  if (isTextField(target)) {
    caret = caretOf(target);
    span = [0, caret.text.length];
  } else {
    const host = editingHost(target);
    const isAtStake = clicks > 1 || !!selection.host || selection.range?.collapsed === false;
    if (!target.isConnected || !(host || inspect(() => startsSelection(target, isAtStake)))) return;
    if (!fire(target, "selectstart", { composed: false }) || !target.isConnected) return;
    const whole = host || extendsSelection ? undefined : inspect(() => selectedAsOne(target));
    if (whole) return selection.set([whole, 0], [whole, whole.childNodes.length]);
    // Laying the page out for each click on plain text would cost too much.
    if (!host && clicks === 1 && !extendsSelection) {
      selection.set([isText(target.firstChild) ? target.firstChild : target, 0]);
      return void (selection.guessed = selection.version);
    }
    const root = host ?? lineage(target).find((each) => isTag(each, "body") || !each.parentElement);
    const rich = (caret = selection.caret(root)!);
    span = [rich.map.indexOf([target, 0]), rich.map.indexOf([target, target.childNodes.length])];
  }
  const text = caret.text.slice(...span);
  const isOneWord = !/\W/.test(text) && (span[1] === caret.text.length || !isBlock(target));
  const isSure = clicks === 2 ? isOneWord : clicks > 2 && !text.includes("\n");
  const at = isSure ? span[0] : indexUnder(target, caret, ...span);
  if (clicks === 1) caret.select(extendsSelection ? caret.anchor : at, at);
  else caret.select(...(clicks === 2 ? wordAround : paragraphAround)(caret.text, at));
}
