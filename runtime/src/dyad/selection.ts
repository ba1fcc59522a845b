/** The parts of the selection that Lexical relies on and happy-dom lacks or gets wrong. */

import { unsupported } from "../vitest/index";
import type { DomWindow } from "./window";

/** Lexical calls it to find the character to delete. */
function modify(this: Selection, alter: string, direction: string, granularity: string): void {
  if (granularity !== "character") unsupported(`Moving the caret by ${granularity}`);
  const { focusNode, focusOffset } = this;
  if (!focusNode || focusNode.nodeType !== focusNode.TEXT_NODE) return;
  const text = focusNode.nodeValue ?? "";
  const graphemes = (part: string) => Array.from(new Intl.Segmenter().segment(part));
  const offset = /^(backward|left)$/.test(direction)
    ? (graphemes(text.slice(0, focusOffset)).at(-1)?.index ?? 0)
    : focusOffset + (graphemes(text.slice(focusOffset))[0]?.segment.length ?? 0);
  if (alter === "extend")
    this.setBaseAndExtent(this.anchorNode ?? focusNode, this.anchorOffset, focusNode, offset);
  else this.collapse(focusNode, offset);
}

/** happy-dom 17 returns the anchor as the focus too, so every selection looks collapsed. */
function focusOf(selection: Selection): [Node | null, number] {
  if (selection.rangeCount === 0) return [null, 0];
  const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
  const isForward =
    selection.anchorNode === startContainer && selection.anchorOffset === startOffset;
  return isForward ? [endContainer, endOffset] : [startContainer, startOffset];
}

export function completeSelection(window: DomWindow): void {
  const { document } = window;
  const selection = document.getSelection();
  if (!selection) return;
  Object.defineProperties(selection, {
    modify: { value: modify },
    focusNode: { get: () => focusOf(selection)[0] },
    focusOffset: { get: () => focusOf(selection)[1] },
  });

  // A browser reports a change in a later task; happy-dom does so in the middle of Lexical's update.
  const dispatch = document.dispatchEvent.bind(document);
  let isQueued = false;
  document.dispatchEvent = (event) => {
    if (event.type !== "selectionchange" || event.eventPhase !== 0) return dispatch(event);
    if (!isQueued) {
      isQueued = true;
      window.setTimeout(() => {
        isQueued = false;
        dispatch(event);
      });
    }
    return true;
  };
}
