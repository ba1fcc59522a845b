/** Absolute and fixed positioning. */

import { isElement } from "../base/tree";
import type { Metrics } from "../css/metrics";
import {
  across,
  at,
  type Box,
  down,
  type Item,
  outerHeight,
  outerWidth,
  type Placed,
  type Point,
} from "./box";
import { intrinsicSize } from "./intrinsic-sizes";

/** Whether an element is the containing block of descendants with that `position`. */
export function contains(metrics: Metrics, position: string | undefined): boolean {
  const isTransformed = (metrics.value("transform") ?? "none") !== "none";
  return (
    isTransformed ||
    (position === "absolute" && (metrics.value("position") ?? "static") !== "static")
  );
}

function placePositioned(item: Item, container: Box, usual: Point): Placed {
  const { metrics, margin } = item;
  const { border } = container;
  const [width, height] = [container.width - across(border), container.height - down(border)];
  const [left, right] = ["left", "right"].map((side) => metrics.length(side, width));
  const [top, bottom] = ["top", "bottom"].map((side) => metrics.length(side, height));
  const spans = (axis: string, whole: number, start?: number, end?: number): number | undefined => {
    const isAuto = (metrics.value(axis) ?? "auto") === "auto" && !intrinsicSize(metrics);
    return isAuto && start !== undefined && end !== undefined ? whole - start - end : undefined;
  };
  const fixed = {
    width: spans("width", width - across(margin), left, right),
    height: spans("height", height - down(margin), top, bottom),
  };
  const box = item.layOut({ width, height, fixed, shrinksToFit: true });
  const offset = (side: string, free: number, start?: number, end?: number): number | undefined => {
    if (end === undefined) return start;
    if (start === undefined) return free - end;
    return metrics.value(`margin-${side}`) === "auto" ? (free + start - end) / 2 : start;
  };
  const x = offset("left", width - outerWidth(box), left, right);
  const y = offset("top", height - outerHeight(box), top, bottom);
  return at(
    box,
    x === undefined ? usual.x : border.left + x,
    y === undefined ? usual.y : border.top + y,
  );
}

/** Places the positioned descendants that a box contains, and finds how far its content then reaches. */
export function placeDescendants(
  box: Box,
  itemOf: (element: Element) => Item,
  takes: (position: string | undefined) => boolean,
): void {
  for (const [element, usual] of box.escaping) {
    const item = itemOf(element);
    if (!takes(item.metrics.value("position"))) continue;
    const placed = placePositioned(item, box, usual);
    box.escaping.delete(element);
    box.children.set(element, placed);
    for (const [inner, { x, y }] of placed.box.escaping)
      box.escaping.set(inner, { x: placed.x + x, y: placed.y + y });
  }
  const { extent, padding, border } = box;
  for (const [child, { box: its, x, y }] of box.children) {
    const metrics = isElement(child) && itemOf(child).metrics;
    if (metrics && metrics.value("position") === "fixed") continue;
    const reach = metrics && metrics.clips ? its : its.extent;
    extent.width = Math.max(extent.width, x + reach.width + border.right);
    extent.height = Math.max(extent.height, y + reach.height + padding.bottom + border.bottom);
  }
}
