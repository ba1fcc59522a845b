/** An element's text as it is rendered. */

import { TEXT_NODE, isElement, shadowOf, slotOf } from "../base/tree";
import { inspect, styleOf } from "./computed-style";

/** Text, or a number of line breaks that merges with its neighbours. */
type Piece = { text: string; collapses: boolean } | number;

function transformed(text: string, transform: string): string {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  if (transform !== "capitalize") return text;
  return text.replace(/(?<=^|\s)\p{L}/gu, (letter) => letter.toUpperCase());
}

function piecesWithin(element: Element): Piece[] {
  const { visibility, whiteSpace, textTransform } = styleOf(element);
  if (element.localName === "textarea") return [];
  return [...element.childNodes].flatMap((child): Piece[] => {
    if (isElement(child)) return piecesOf(child);
    if (child.nodeType !== TEXT_NODE || visibility !== "visible") return [];
    const slot = slotOf(child);
    if (shadowOf(element) && !(slot && styleOf(slot).rendered)) return [];
    const text = transformed(child.nodeValue ?? "", textTransform);
    const collapses = !/^(pre|break-spaces)/.test(whiteSpace);
    return [{ text: collapses ? text.replace(/[ \t\r\n]+/g, " ") : text, collapses }];
  });
}

function piecesOf(element: Element): Piece[] {
  const { rendered, display } = styleOf(element);
  if (!rendered) return [];
  if (element.localName === "br") return [{ text: "\n", collapses: false }];
  const pieces = piecesWithin(element);
  if (display === "table-cell") {
    return element.nextElementSibling ? [...pieces, { text: "\t", collapses: false }] : pieces;
  }
  if (element.localName === "p") return [2, ...pieces, 2];
  return /^(inline|contents)/.test(display) ? pieces : [1, ...pieces, 1];
}

export function innerText(element: Element): string {
  return inspect(() => {
    if (!styleOf(element).rendered) return element.textContent ?? "";
    let result = "";
    let breaks = 0;
    let pendingSpace = false;
    for (const piece of piecesWithin(element)) {
      if (typeof piece === "number") {
        breaks = Math.max(breaks, piece);
        continue;
      }
      const text = piece.collapses ? piece.text.replace(/^ | $/g, "") : piece.text;
      pendingSpace ||= piece.collapses && piece.text.startsWith(" ");
      if (!text) continue;
      if (result && breaks) result += "\n".repeat(breaks);
      else if (pendingSpace && /[^\n\t]$/.test(result) && /^[^\n\t]/.test(text)) result += " ";
      result += text;
      breaks = 0;
      pendingSpace = piece.collapses && piece.text.endsWith(" ");
    }
    return result;
  }, element.ownerDocument);
}
