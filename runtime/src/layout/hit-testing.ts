/** The elements at a point of the nominal layout. */

import { flatParent, isElement } from "../base/tree";
import { inspect, styleOf } from "../css/computed-style";
import { isPaintedAbove } from "../css/paint-order";
import { isInert } from "../css/top-layer";
import type { Point, Rect } from "./box";
import { type Frame, layoutOf } from "./geometry";

const holds = (rect: Rect, { x, y }: Point): boolean =>
  x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;

/** The elements at `point` under `root`, topmost first. */
export function elementsAt(root: Node, point: Point): Element[] {
  const layout = layoutOf(root);
  const start = layout?.frameOf(root);
  if (!layout || !start) return [];
  const found = new Set<Element>();
  const visit = (frame: Frame): void => {
    const { node } = frame;
    const element = isElement(node) ? node : flatParent(node);
    if (element && holds(frame, point)) found.add(element);
    if (holds(frame, point) || !layout.scrolls(frame)) layout.childFrames(frame).forEach(visit);
  };
  const isHit = (element: Element): boolean => {
    const { visibility, pointerEvents } = styleOf(element);
    return visibility === "visible" && pointerEvents !== "none" && !isInert(element);
  };
  return inspect(
    () => {
      visit(start);
      return [...found].filter(isHit).sort((a, b) => (isPaintedAbove(a, b) ? -1 : 1));
    },
    root.ownerDocument ?? (root as Document),
  );
}
