/** Where the nominal layout puts each node in the viewport. */

import { approximate } from "../base/capabilities";
import { type DomWindow, windowOf } from "../base/patch";
import { flatDescendants, flatLineage, flatParent, isElement } from "../base/tree";
import { inspect, onMutations, styleOf } from "../css/computed-style";
import { split } from "../css/declarations";
import { type Metrics, metricsOf } from "../css/metrics";
import { at, bareBox, type Box, intersection, type Point, type Rect } from "./box";
import { textSize } from "./intrinsic-sizes";
import { placeDescendants } from "./positioning";
import { ElementItem } from "./sizing";

/** A box in the viewport. The viewport's own has the document as its node. */
export interface Frame extends Rect {
  node: Node;
  box: Box;
  /** Its containing block. */
  container?: Frame;
}

export const ORIGIN: Point = { x: 0, y: 0 };
/** The properties that a state such as `:hover` commonly changes. */
const STATE_PROPERTIES = ["position", "width", "height", "max-height"];

const layouts = new WeakMap<Document, Layout>();

/** Undefined on a harness, whose app keeps the sizes of its DOM library. */
export const layoutOf = (node: Node): Layout | undefined =>
  layouts.get(node.ownerDocument ?? (node as Document));

export const NO_RECT: Rect = { ...ORIGIN, width: 0, height: 0 };

/** A node's frame, as the page measures it. A node without a box does not count as an approximation. */
export function measure(node: Node): Frame | undefined {
  const layout = layoutOf(node);
  const frame = layout?.frameOf(node);
  if (layout) layout.isUsed = true;
  if (frame && node.nodeType !== node.DOCUMENT_NODE) approximate("sizes");
  return frame;
}

export function toDomRect(window: DomWindow, { x, y, width, height }: Rect = NO_RECT): DOMRect {
  return new window.DOMRect(x, y, width, height);
}

/** How `transform`, `translate` and relative positioning move a box. Scaling and turning are left out. */
function shiftOf(metrics: Metrics, { width, height }: Box): Point {
  const shift = { ...ORIGIN };
  const move = (x?: string, y?: string): void => {
    shift.x += metrics.pixels(x, width) ?? 0;
    shift.y += metrics.pixels(y, height) ?? 0;
  };
  if (metrics.value("position") === "relative") move(metrics.value("left"), metrics.value("top"));
  const [translate, transform] = [metrics.value("translate"), metrics.value("transform")];
  if (translate) move(...(split(translate) as [string]));
  for (const call of transform ? split(transform) : []) {
    const [, name, list = ""] = /^(\w+)\((.*)\)$/s.exec(call) ?? [];
    const values = split(list, /,/);
    if (name === "matrix") move(values[4], values[5]);
    else if (name === "translateY") move(undefined, values[0]);
    else if (/^translate(X|3d)?$/.test(name)) move(values[0], values[1]);
  }
  return shift;
}

export function paddingRect({ x, y, width, height, box: { border } }: Frame): Rect {
  const [innerWidth, innerHeight] = [
    width - border.left - border.right,
    height - border.top - border.bottom,
  ];
  return { x: x + border.left, y: y + border.top, width: innerWidth, height: innerHeight };
}

export class Layout {
  /** Whether the page has used the layout. Until then, scrolling for the test would change nothing. */
  isUsed = false;
  /** Called after each change that may have moved something. */
  readonly watchers = new Set<() => void>();
  private readonly document: Document;
  private readonly offsets = new WeakMap<Node, Point>();
  private items = new WeakMap<Element, ElementItem>();
  private hasItems = false;
  private viewport: Box | undefined;

  constructor(document: Document) {
    this.document = document;
    layouts.set(document, this);
    onMutations(document, (records) => {
      if (!this.hasItems) return this.moved();
      const restyled = new Set<Node>();
      for (const { target, attributeName, oldValue } of records) {
        const element: Element | undefined = isElement(target)
          ? target
          : ((target as ShadowRoot).host ?? flatParent(target));
        const inherits =
          attributeName !== "style" ||
          /--|font|display/.test(`${oldValue} ${element?.getAttribute("style")}`);
        const isRestyled = !!attributeName && inherits && !restyled.has(target);
        if (isRestyled) restyled.add(target);
        this.forget(element, isRestyled);
      }
      // A moved node still has the cached boxes of its old position.
      for (const node of records.flatMap(({ removedNodes }) => [...removedNodes]))
        if (isElement(node)) this.forget(node, true);
      this.moved();
    });
    // An image gets its intrinsic size when it loads.
    document.addEventListener(
      "load",
      ({ target }) => {
        if ((target as Element).localName !== "img") return;
        this.forget(target as Element);
        this.moved();
      },
      true,
    );
  }

  /** Called when the style sheets or the viewport change. */
  reset(): void {
    this.items = new WeakMap();
    this.hasItems = false;
    this.viewport = undefined;
    this.moved();
  }

  private forget(element: Element | undefined, withDescendants = false): void {
    const inside = withDescendants && element ? flatDescendants(element) : [];
    for (const each of [...flatLineage(element), ...inside]) this.items.delete(each);
    this.viewport = undefined;
  }

  /** Undefined for a node without a box. */
  frameOf(node: Node): Frame | undefined {
    return inspect(() => {
      const path: Node[] = flatLineage(isElement(node) ? node : flatParent(node)).reverse();
      const last = path.at(-1) as Element | undefined;
      if (node !== this.document && !(last && styleOf(last).rendered)) return undefined;
      for (const each of path as Element[]) if (this.isStale(each)) this.forget(each, true);
      if (last && last !== node) path.push(node);
      const frame = this.descend(path);
      if (frame?.node === node || last?.closest("svg")) return this.inDrawing(node, frame);
      if (!last || styleOf(last).display === "contents" || last.closest("select")) return undefined;
      // A state such as `:hover` has revealed the node, without any mutation.
      if (!this.items.has(last)) this.forget(last);
      const again = this.descend(path);
      return again?.node === node ? again : undefined;
    }, this.document);
  }

  childFrames(container: Frame): Frame[] {
    return Array.from(container.box.children.keys(), (child) => this.frameIn(container, child)!);
  }

  /** The part of a frame that is visible within its scroll containers, up to `root`. */
  clip(frame: Frame, root?: Node): Rect | undefined {
    let rect: Rect | undefined = frame;
    for (
      let each = frame.container;
      rect && each?.container && each.node !== root;
      each = each.container
    )
      if (this.scrolls(each)) rect = intersection(rect, paddingRect(each));
    return rect;
  }

  /** The viewport scrolls for the root element and the body. */
  scrolls({ node }: Frame): boolean {
    if (!isElement(node)) return node === this.document;
    return !/^(html|body)$/.test(node.localName) && this.itemOf(node).metrics.clips;
  }

  hasScrolled(node: Node): boolean {
    return this.offsets.has(node);
  }

  offsetOf({ node, box }: Frame): Point {
    const { x, y } = this.offsets.get(node) ?? ORIGIN;
    const within = (offset: number, room: number): number =>
      Math.max(0, Math.min(Math.round(offset), Math.round(room)));
    return {
      x: within(x, box.extent.width - box.width),
      y: within(y, box.extent.height - box.height),
    };
  }

  /** Returns whether the scroll offset has changed. */
  scroll(frame: Frame, to: Point): boolean {
    const before = this.offsetOf(frame);
    if (!this.scrolls(frame)) return false;
    this.offsets.set(frame.node, to);
    const after = this.offsetOf(frame);
    this.offsets.set(frame.node, after);
    this.moved();
    return before.x !== after.x || before.y !== after.y;
  }

  private moved(): void {
    for (const watcher of this.watchers) watcher();
  }

  private readonly itemOf = (element: Element): ElementItem =>
    this.items.get(element) ??
    this.items.set(element, new ElementItem(element, this.itemOf)).get(element)!;

  private isStale(element: Element): boolean {
    const old = this.items.get(element)?.metrics;
    const fresh = old && metricsOf(element);
    if (!fresh || old === fresh) return false;
    return (
      old.display !== fresh.display ||
      STATE_PROPERTIES.some((name) => old.value(name) !== fresh.value(name))
    );
  }

  private layOutViewport(): Box {
    const { innerWidth: width, innerHeight: height } = windowOf(this.document);
    const viewport = bareBox(width, height);
    const root = this.document.documentElement;
    if (!root) return viewport;
    this.hasItems = true;
    const box = this.itemOf(root).layOut({ width, height });
    viewport.children.set(root, at(box, 0, 0));
    viewport.escaping = new Map(box.escaping);
    placeDescendants(viewport, this.itemOf, () => true);
    // The root element may clip, and then it is the viewport that scrolls.
    for (const {
      box: { extent },
      y,
    } of [at(box, 0, 0), ...box.children.values()])
      viewport.extent.height = Math.max(viewport.extent.height, y + extent.height);
    return viewport;
  }

  private frameIn(container: Frame, node: Node): Frame | undefined {
    const placed = container.box.children.get(node);
    if (!placed) return undefined;
    const { box } = placed;
    const metrics = isElement(node) ? metricsOf(node) : undefined;
    const shift = metrics ? shiftOf(metrics, box) : ORIGIN;
    const offset = metrics?.value("position") === "fixed" ? ORIGIN : this.offsetOf(container);
    const [x, y] = [
      container.x + placed.x + shift.x - offset.x,
      container.y + placed.y + shift.y - offset.y,
    ];
    return { node, box, container, x, y, width: box.width, height: box.height };
  }

  /** The frame of the last node of a path that has one. */
  private descend(path: Node[]): Frame {
    const box = (this.viewport ??= this.layOutViewport());
    const frames: Frame[] = [
      { node: this.document, box, ...ORIGIN, width: box.width, height: box.height },
    ];
    for (const node of path) {
      const container = frames.find((each) => each.box.children.has(node));
      if (container) frames.unshift(this.frameIn(container, node)!);
    }
    return frames[0];
  }

  /** An element inside an SVG is placed at the corner of the `<svg>`. */
  private inDrawing(node: Node, drawing: Frame): Frame | undefined {
    if (drawing.node === node) return drawing;
    if (!isElement(node)) return undefined;
    const metrics = metricsOf(node);
    const isText = /^(text|tspan)$/.test(node.localName);
    const own = isText ? textSize(node.textContent ?? "", metrics, Infinity) : drawing;
    const [width, height] = (["width", "height"] as const).map(
      (name) => metrics.pixels(node.getAttribute(name) ?? "") ?? own[name],
    );
    return { ...drawing, node, width, height, box: bareBox(width, height), container: drawing };
  }
}
