/**
 * Where ivya's roles and names lag behind Playwright's. While the runtime reads the DOM, the
 * attributes that would make the two agree are implied; the DOM itself never changes.
 */

import { wrapMethod, type DomWindow } from "./patch";
import { isAriaDisabled, isNativelyDisabled } from "./state";
import { isInspecting } from "./styles";
import { isTag } from "./tree";

/** ivya has no role for a frame, so a frame borrows a rare one, with this name. */
export const FRAME_NAME = "\0iframe";

function impliedScope(header: Element): string | null {
  const neighbours = [header.previousElementSibling, header.nextElementSibling];
  if (neighbours.every((cell) => !cell)) {
    return (header.closest("table")?.querySelectorAll("tr").length ?? 0) > 1 ? "col" : null;
  }
  if (neighbours.every((cell) => cell?.localName === "th")) return "col";
  const hasData = (cell: Element | null): boolean =>
    cell?.localName === "td" && (!!cell.textContent?.trim() || cell.children.length > 0);
  return neighbours.some(hasData) ? "row" : "col";
}

function implied(element: Element, name: string, value: string | null): string | null {
  if (name === "aria-labelledby" && value !== null) {
    const root = element.getRootNode() as Document;
    return value.split(" ").some((id) => id && root.getElementById?.(id)) ? value : null;
  }
  if (name === "aria-disabled" && value === null) {
    return String(isNativelyDisabled(element) || isAriaDisabled(element));
  }
  if (name === "scope" && value === null && element.localName === "th")
    return impliedScope(element);
  if (name === "role" && value === null && element.localName === "search") return "search";
  if (name === "title" && !value && isTag(element, "input") && element.type === "file") {
    return "Choose File";
  }
  if (marksFrames && element.localName === "iframe") {
    if (name === "role") return "marquee";
    if (name === "aria-label") return FRAME_NAME;
  }
  return value;
}

let marksFrames = false;

export function withFramesMarked<T>(read: () => T): T {
  marksFrames = true;
  try {
    return read();
  } finally {
    marksFrames = false;
  }
}

export function installRoles(window: DomWindow): void {
  wrapMethod(window.Element.prototype, "getAttribute", (original) => {
    return function (this: Element, name: string) {
      const value = original.call(this, name) as string | null;
      return isInspecting() ? implied(this, name, value) : value;
    };
  });
}
