/**
 * The values of the nominal layout. It has no fonts, floats or column widths, so its numbers are not
 * Chromium's. They agree with one another and with the page's CSS, which is what libraries rely on.
 */

import type { Metrics } from "../css/metrics";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Rect = Point & Size;
export type Edges = Record<"top" | "right" | "bottom" | "left", number>;

/** The size is that of the border box. Boxes are immutable, so they can be cached. */
export interface Box extends Size {
  margin: Edges;
  border: Edges;
  padding: Edges;
  /** Includes the positioned descendants that this box contains. Positions are relative to its corner. */
  children: Map<Node, Placed>;
  /** Positioned descendants whose containing block is an ancestor, each at its static position. */
  escaping: Map<Element, Point>;
  /** The size of the content, including overflow. */
  extent: Size;
}

export interface Placed extends Point {
  box: Box;
}

/** The available space that a parent gives a child. */
export interface Space {
  width: number;
  /** Undefined where it depends on the content. */
  height?: number;
  /** The size that the parent has decided on. */
  fixed?: Partial<Size>;
  shrinksToFit?: boolean;
}

/** A child in its parent's flow. Text has its parent's metrics. */
export interface Item {
  node: Node;
  metrics: Metrics;
  isText: boolean;
  margin: Edges;
  /** The item's max-content width, including margins. */
  naturalWidth(): number;
  layOut(space: Space): Box;
}

/** A container's laid-out items. Positions are relative to its content box. */
export interface Content {
  placed: Map<Node, Placed>;
  height: number;
}

export const NO_EDGES: Edges = { top: 0, right: 0, bottom: 0, left: 0 };

export const across = ({ left, right }: Edges): number => left + right;
export const down = ({ top, bottom }: Edges): number => top + bottom;
export const outerWidth = (box: Box): number => box.width + across(box.margin);
export const outerHeight = (box: Box): number => box.height + down(box.margin);
export const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);
export const largest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), 0);

export function bareBox(width: number, height: number): Box {
  const edges = { margin: NO_EDGES, border: NO_EDGES, padding: NO_EDGES };
  return {
    width,
    height,
    ...edges,
    children: new Map(),
    escaping: new Map(),
    extent: { width, height },
  };
}

/** Puts a box, with its margins, at a place. */
export function at(box: Box, x: number, y: number): Placed {
  return { box, x: x + box.margin.left, y: y + box.margin.top };
}

export function intersection(a: Rect, b: Rect): Rect | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width < 0 || height < 0 ? undefined : { x, y, width, height };
}
