/** What a press of the mouse selects. The nominal layout says which character is under it. */

import { approximate } from "../base/capabilities";
import { editingHost, flatLineage, isTag } from "../base/tree";
import { inspect, styleOf } from "../css/computed-style";
import { metricsOf } from "../css/metrics";
import { layoutOf } from "../layout/geometry";
import { lineAround, type Caret } from "./caret";
import { enterDateField, isDateField } from "./date-fields";
import { placeCaret, selectAll } from "./editing";
import { forgetSelection } from "./editing-at-end";
import { fire } from "./events";
import { pointerAt } from "./pointer-position";
import { selectionOf, type RichCaret } from "./selection";
import { caretOf, isTextField } from "./text-fields";
import { elementAt, isBlock, isText } from "./text-map";

/** In ems, on the narrow side: a test that clicks and types mostly means to be past the end. */
const CHARACTER_WIDTH = 0.42;
const LINE_HEIGHT = 1.2;

function startsSelection(target: Element): boolean {
  for (const each of flatLineage(target)) {
    const { declared } = styleOf(each);
    const choice = declared["user-select"] ?? declared["-webkit-user-select"] ?? "auto";
    if (choice !== "auto") return choice !== "none";
    const isLink = isTag(each, "a") && each.hasAttribute("href");
    if (isLink || /^(button|img|input|select|summary)$/.test(each.localName)) return false;
    if (each.getAttribute("draggable") === "true") return false;
  }
  return true;
}

/** The index under the mouse, among those from `from` to `to`, which are the target's. */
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
  const offset = (x - cornerOf(start, line).x + Math.max(rows, 0) * box.width) / width;
  return Math.min(end, start + Math.max(0, Math.round(offset) || 0));
}

function wordAround(text: string, at: number): [number, number] {
  const [start, end] = lineAround(text, at);
  const segments = new Intl.Segmenter("en", { granularity: "word" }).segment(text);
  const word = start < end ? segments.containing(Math.min(at, end - 1)) : undefined;
  return word ? [word.index, word.index + word.segment.length] : [at, at];
}

export function selectAt(target: Element, clicks: number, extendsSelection: boolean): void {
  const selection = selectionOf(target);
  if (!selection) {
    forgetSelection();
    return clicks === 3 ? selectAll(target) : placeCaret(target);
  }
  if (isDateField(target)) return enterDateField(target, "click");
  let caret: Caret;
  let span: [number, number];
  if (isTextField(target)) {
    caret = caretOf(target);
    span = [0, caret.text.length];
  } else {
    const host = editingHost(target);
    if (!target.isConnected || !(host || inspect(() => startsSelection(target)))) return;
    if (!fire(target, "selectstart", { composed: false }) || !target.isConnected) return;
    // Laying the page out for each click on plain text would cost too much.
    if (!host && clicks === 1 && !extendsSelection)
      return selection.set([isText(target.firstChild) ? target.firstChild : target, 0]);
    const root =
      host ??
      (extendsSelection
        ? target.ownerDocument.body
        : inspect(() => flatLineage(target).find((each) => isBlock(each) || !each.parentElement)));
    const rich = (caret = selection.caret(root)!);
    span = [rich.map.indexOf([target, 0]), rich.map.indexOf([target, target.childNodes.length])];
  }
  const isSure = clicks > 1 && !(clicks === 2 ? /\W/ : /\n/).test(caret.text.slice(...span));
  const at = isSure ? span[0] : indexUnder(target, caret, ...span);
  if (clicks === 1) caret.select(extendsSelection ? caret.anchor : at, at);
  else caret.select(...(clicks === 2 ? wordAround : lineAround)(caret.text, at));
}
