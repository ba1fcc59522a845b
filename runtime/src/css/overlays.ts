/** Whether a layer that fills the screen or its container, such as a backdrop, lies over an element. */

import { flatChildren, flatLineage, isElement } from "../base/tree";
import { styleOf, type Declared } from "./computed-style";
import { metricsOf } from "./metrics";
import { isPaintedAbove } from "./paint-order";
import { isInert } from "./top-layer";
import { isZero } from "./visibility";

const MOVING = ["transform", "translate", "scale", "clip-path"];

const isMoved = (element: Element): boolean =>
  MOVING.some((name) => (styleOf(element).declared[name] ?? "none") !== "none");

function fillsItsContainer(declared: Declared): boolean {
  const spans = (start: string, end: string, size: string): boolean => {
    const length = declared[size] ?? "auto";
    if ((declared[`max-${size}`] ?? "none") !== "none" || !isZero(declared[start])) return false;
    return length === "auto" ? isZero(declared[end]) : /^100(%|[dsl]?v[wh])$/.test(length);
  };
  return spans("top", "bottom", "height") && spans("left", "right", "width");
}

/** Only the certain cases count, since nominal sizes must not decide a verdict. */
function spansOver(layer: Element, path: Element[]): boolean {
  const { visibility, pointerEvents, declared } = styleOf(layer);
  if (visibility !== "visible" || pointerEvents === "none" || !fillsItsContainer(declared))
    return false;
  if (
    /^(img|svg|canvas|video|iframe|input|button|dialog)$/.test(layer.localName) &&
    !declared.height
  )
    return false;
  const [, ...above] = flatLineage(layer);
  if (isMoved(layer) || isInert(layer) || above.includes(path[0])) return false;
  if (declared.position === "fixed") return !above.some(isMoved);
  const isPositioned = (each: Element): boolean =>
    (metricsOf(each).value("position") ?? "static") !== "static" || isMoved(each);
  const container = path.indexOf(above.find(isPositioned)!);
  const mayStickOut = (each: Element): boolean => metricsOf(each).isOutOfFlow || isMoved(each);
  const scrolls = (each: Element): boolean =>
    /auto|scroll/.test(metricsOf(each).value("overflow-y") ?? "");
  return container > 0 && !scrolls(path[container]) && !path.slice(0, container).some(mayStickOut);
}

export function coveringLayer(element: Element): Element | undefined {
  const path = flatLineage(element);
  const pending = [element.ownerDocument.documentElement as Element];
  for (const each of pending) {
    const { rendered, declared } = styleOf(each);
    if (!rendered || each === element) continue;
    const isLayer = /^(fixed|absolute)$/.test(declared.position ?? "") && !path.includes(each);
    if (isLayer && spansOver(each, path) && isPaintedAbove(each, element)) return each;
    if (each.localName !== "svg") pending.push(...flatChildren(each).filter(isElement));
  }
  return undefined;
}
