/** The part of the page around the element that a test was looking for, as an aria snapshot. */

import { parentOf } from "../base/tree";
import { ariaSnapshot } from "./aria";
import { queryAll } from "./query";

const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const WORD = /[\p{L}\p{N}]+/gu;

const linesOf = (element: Element): string[] => ariaSnapshot(element).split("\n").filter(Boolean);
const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** The element that the longest prefix of a chained selector matches, and the remaining steps. */
function nearestMatch(selector: string): [Element, string] {
  const steps = selector.split(" >> ");
  for (let length = steps.length; selector && length; length--) {
    try {
      const [element] = queryAll(steps.slice(0, length).join(" >> "));
      if (element) return [element, steps.slice(length).join(" ")];
    } catch {
      // The selector was split inside a quoted string.
    }
  }
  return [document.body, selector];
}

/** The first of the lines that share most words with a selector's role and texts. */
function mostAlike(lines: string[], selector: string): number {
  const role = /internal:role=(\w+)/.exec(selector)?.[1];
  const wanted = wordsOf(selector.match(QUOTED)?.join(" ") ?? "");
  const scores = lines.map(wordsOf).map((words) => {
    const shared = wanted.filter((word) => words.includes(word));
    return 2 * shared.length + Number(words[0] === role);
  });
  return scores.indexOf(scores.reduce((a, b) => Math.max(a, b), 0));
}

function startOf(part: string[], whole: string[]): number {
  const [wanted, lines] = [part, whole].map((each) => each.map((line) => line.trim()));
  return lines.findIndex((_, at) => wanted.every((line, index) => line === lines[at + index]));
}

export function pageExcerpt(selector: string, height: number): string {
  let [element, unmatched] = nearestMatch(selector);
  let lines = linesOf(element);
  let centre = mostAlike(lines, unmatched);
  while (lines.length <= height && element !== document.body && parentOf(element)) {
    element = parentOf(element)!;
    const outer = linesOf(element);
    const start = startOf(lines, outer);
    // A parent may print its child's text as its own name.
    const moved =
      start < 0 ? mostAlike(outer, JSON.stringify(lines[centre] ?? "")) : start + centre;
    [lines, centre] = [outer, Math.max(0, moved)];
  }
  const first = Math.max(0, Math.min(centre - (height >> 1), lines.length - height));
  const shown = lines.slice(first, first + height);
  const isWhole = element === document.body && shown.length === lines.length;
  return (isWhole || !shown.length ? shown : ["...", ...shown, "..."]).join("\n");
}
