/**
 * Whether a full-screen layer, such as a dialog's backdrop, lies over an element. Without layout,
 * only the certain case counts: a fixed layer at all four edges, with a higher `z-index`.
 */

import { lineage } from "../base/tree";
import { styleOf, type Declared } from "./computed-style";
import { isModal, isPopoverOpen } from "./top-layer";
import { isZero } from "./visibility";

/** Styling the whole document for each click would be slow, so layers are guessed by name. */
const LIKELY_LAYER = /fixed|overlay|backdrop|modal|mask|scrim/i;
const MOVING = ["transform", "translate", "scale", "clip-path"];

function fillsScreen(declared: Declared): boolean {
  const spans = (start: string, end: string, size: string): boolean => {
    const edge = (side: string): boolean => isZero(declared[side] ?? declared.inset);
    const length = declared[size] ?? "auto";
    if (declared[`max-${size}`]) return false;
    return edge(start) && (length === "auto" ? edge(end) : /^100(%|d?v[wh])$/.test(length));
  };
  return (
    declared.position === "fixed" &&
    spans("top", "bottom", "height") &&
    spans("left", "right", "width")
  );
}

function isLayer(element: Element): boolean {
  const { rendered, visibility, pointerEvents, declared } = styleOf(element);
  if (!rendered || visibility !== "visible" || pointerEvents === "none" || !fillsScreen(declared))
    return false;
  return !lineage(element).some(
    (each) =>
      each.hasAttribute("inert") ||
      MOVING.some((name) => (styleOf(each).declared[name] ?? "none") !== "none"),
  );
}

/** The `z-index` values on the way from the ancestor that two elements share down to the first. */
function levels(element: Element, other: Element): number[] {
  const shared = lineage(other);
  return lineage(element)
    .filter((each) => !shared.includes(each))
    .map((each) => styleOf(each).declared)
    .filter(
      (declared) => declared.position === "fixed" || (declared["z-index"] ?? "auto") !== "auto",
    )
    .map((declared) =>
      /^(auto|)$/.test(declared["z-index"] ?? "") ? 0 : Number(declared["z-index"]),
    );
}

export function coveringLayer(element: Element): Element | undefined {
  const path = lineage(element);
  // A modal <dialog> or a popover is drawn above everything.
  if (path.some((each) => isModal(each) || isPopoverOpen(each))) return undefined;
  return [...element.ownerDocument.body.querySelectorAll("div")].find(
    (layer) =>
      LIKELY_LAYER.test(`${layer.id} ${layer.className} ${layer.getAttribute("style")}`) &&
      !path.includes(layer) &&
      !lineage(layer).includes(element) &&
      isLayer(layer) &&
      Math.min(...levels(layer, element)) > Math.max(0, ...levels(element, layer)),
  );
}
