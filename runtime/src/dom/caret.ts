/** Moving a caret through text, be it a field's or a contenteditable's. */

import { approximate } from "../base/capabilities";
import { unsupported } from "../base/errors";
import { isTag } from "../base/tree";
import { inspect, styleOf } from "../css/computed-style";
import { metricsOf } from "../css/metrics";
import { layoutOf } from "../layout/geometry";

export interface Caret {
  element: Element;
  text: string;
  anchor: number;
  focus: number;
  select(anchor: number, focus?: number): void;
}

/** Named as for `Selection.modify`. */
export type Unit =
  | "character"
  | "word"
  | "line"
  | "lineboundary"
  | "paragraph"
  | "paragraphboundary"
  | "documentboundary";

const WORD = "[\\p{L}\\p{M}\\p{N}_]+(?:['’][\\p{L}\\p{N}]+)*|[^\\s\\p{L}\\p{M}\\p{N}_]+";
/** A line of this many characters is assumed never to wrap. */
const SHORT_LINE = 20;
/** In ems, overestimated. */
const CHARACTER_WIDTH = 0.6;

let graphemes: Intl.Segmenter | undefined;
/** The column that vertical moves aim for, while the caret is where the last such move left it. */
let goal: { element: WeakRef<Element>; at: number; column: number } | undefined;

export const spanOf = ({ anchor, focus }: Pick<Caret, "anchor" | "focus">): [number, number] => [
  Math.min(anchor, focus),
  Math.max(anchor, focus),
];

export function lineAround(text: string, at: number): [start: number, end: number] {
  const end = text.indexOf("\n", at);
  return [text.slice(0, at).lastIndexOf("\n") + 1, end < 0 ? text.length : end];
}

function refuseWrapped({ element, text }: Caret, at: number): void {
  const [start, end] = lineAround(text, at);
  const layout = layoutOf(element);
  if (!layout || end - start <= SHORT_LINE || isTag(element, "input")) return;
  const { whiteSpace } = inspect(() => styleOf(element), element.ownerDocument);
  if (isTag(element, "textarea") ? element.wrap === "off" : /^(pre|nowrap)$/.test(whiteSpace))
    return;
  approximate("sizes");
  const width = (end - start) * CHARACTER_WIDTH * metricsOf(element).fontSize;
  if (width > (layout.frameOf(element)?.width ?? 0))
    unsupported("Moving the caret by lines in text that may wrap");
}

function nextLine(caret: Caret, at: number, forwards: boolean): number {
  const { element, text } = caret;
  const [start, end] = lineAround(text, at);
  if (forwards ? end === text.length : !start) return forwards ? end : 0;
  const column = goal?.element.deref() === element && goal.at === at ? goal.column : at - start;
  const [nextStart, nextEnd] = lineAround(text, forwards ? end + 1 : start - 1);
  if (!forwards) refuseWrapped(caret, nextStart);
  // The real column depends on the widths of the characters.
  if (column && nextEnd > nextStart) approximate("sizes");
  goal = { element: new WeakRef(element), at: Math.min(nextStart + column, nextEnd), column };
  return goal.at;
}

/** Where one step from `at` leads. */
export function step(caret: Caret, at: number, forwards: boolean, unit: Unit): number {
  const { text } = caret;
  const limit = forwards ? text.length : 0;
  if (at === limit || unit === "documentboundary") return limit;
  if (unit === "character") {
    const { index, segment } = (graphemes ??= new Intl.Segmenter())
      .segment(text)
      .containing(forwards ? at : at - 1)!;
    return forwards ? index + segment.length : index;
  }
  if (unit === "word") {
    if (isTag(caret.element, "input") && caret.element.type === "password") return limit;
    const words = [...text.matchAll(new RegExp(WORD, "gu"))];
    const ends = words.map((word) => word.index + (forwards ? word[0].length : 0));
    return (
      (forwards ? ends.find((end) => end > at) : ends.filter((end) => end < at).at(-1)) ?? limit
    );
  }
  const edge = lineAround(text, at)[forwards ? 1 : 0];
  if (unit.startsWith("line") && edge !== at) refuseWrapped(caret, at);
  return unit.endsWith("boundary") ? edge : nextLine(caret, at, forwards);
}

export function move(caret: Caret, forwards: boolean, unit: Unit, extendsSelection: boolean): void {
  const [start, end] = spanOf(caret);
  const edge = forwards ? end : start;
  if (extendsSelection) caret.select(caret.anchor, step(caret, caret.focus, forwards, unit));
  else if (unit === "character" && start !== end) caret.select(edge);
  else caret.select(step(caret, unit === "word" ? caret.focus : edge, forwards, unit));
}

/** What an edit replaces: the selection, or for a deletion what is next to the caret. */
export function reachOf(caret: Caret, inputType: string): [number, number] {
  const [, kind, direction] = /^delete(\w+?)(Backward|Forward)$/.exec(inputType) ?? [];
  if (!kind || caret.anchor !== caret.focus) return spanOf(caret);
  const unit = kind === "Word" ? "word" : kind === "Content" ? "character" : "lineboundary";
  return spanOf({ ...caret, focus: step(caret, caret.focus, direction === "Forward", unit) });
}
