/** Where the mouse is. Layout is slow, so coordinates are computed only when a listener reads them. */

import { windowOf } from "../base/patch";
import { modalOf } from "../css/top-layer";
import type { Point } from "../layout/box";
import { layoutOf, paddingRect } from "../layout/geometry";
import { type EventFields, LAZY } from "./events";

let moves = 0;
let current = (): Point => ({ x: 0, y: 0 });
let laidOut = current;

/** The middle of the element, or a place in its padding box. */
export function aimAt(element: Element, position?: Point, isNeeded = false): () => Point {
  // Without a box, the position advances with each move, since libraries ignore a pointer that stands still.
  const fallback = { x: 10 + moves, y: 10 + moves };
  let point: Point | undefined;
  const find = (): Point => {
    const layout = layoutOf(element);
    // Skip layout if the page has never measured anything, unless a modal dialog is open, which may measure soon.
    const matters = isNeeded || position || layout?.isUsed || modalOf(element.ownerDocument);
    const frame = matters ? layout?.frameOf(element) : undefined;
    if (!frame) return fallback;
    const { x, y } = position ? paddingRect(frame) : frame;
    return { x: x + (position?.x ?? frame.width / 2), y: y + (position?.y ?? frame.height / 2) };
  };
  return () => (point ??= find());
}

export function movePointer(element: Element, position?: Point): void {
  moves++;
  current = aimAt(element, position);
  laidOut = aimAt(element, position, true);
}

/** The pointer's position in the nominal layout, even if the page has measured nothing. */
export const pointerAt = (): Point => laidOut();

/** The coordinates of a mouse event. */
export function pointerFields(): EventFields {
  const place = current;
  const descriptors: PropertyDescriptorMap = {};
  for (const axis of ["x", "y"] as const) {
    const suffix = axis.toUpperCase() as "X" | "Y";
    const client = (): number => Math.floor(place()[axis]);
    const readers = {
      [axis]: client,
      [`client${suffix}`]: client,
      [`screen${suffix}`]: client,
      [`page${suffix}`](this: Event) {
        return client() + windowOf(this.target as Node)[`scroll${suffix}`];
      },
      [`offset${suffix}`](this: Event) {
        const frame = layoutOf(this.target as Node)?.frameOf(this.target as Node);
        return Math.round(place()[axis] - (frame ? paddingRect(frame)[axis] : 0));
      },
    };
    for (const [name, get] of Object.entries(readers))
      descriptors[name] = { get, configurable: true };
  }
  return { [LAZY]: descriptors };
}
