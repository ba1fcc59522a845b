/** The members by which a page measures itself. */

import { approximate } from "../base/capabilities";
import { defineAll, type DomWindow, type Method } from "../base/patch";
import { childrenOf, flatLineage, isElement, isTag } from "../base/tree";
import { isInspecting } from "../css/computed-style";
import { metricsOf } from "../css/metrics";
import { across, down, type Rect } from "./box";
import {
  type Frame,
  Layout,
  layoutOf,
  measure,
  NO_RECT,
  ORIGIN,
  paddingRect,
  toDomRect,
} from "./geometry";
import { elementsAt } from "./hit-testing";
import { textSize } from "./intrinsic-sizes";
import { installObservers } from "./observers";
import { contains } from "./positioning";
import { installScrolling } from "./scrolling";

/** The root element reports the viewport's measurements. */
const portOf = (element: Element): Frame | undefined =>
  measure(element === element.ownerDocument.documentElement ? element.ownerDocument : element);

function offsetParent(element: Element): Element | null {
  const { body } = element.ownerDocument;
  if (element === body || !layoutOf(element)?.frameOf(element)) return null;
  const position = metricsOf(element).value("position");
  const isCell = (each: Element): boolean => !position && /^(td|th|table)$/.test(each.localName);
  const isReachable = (each: Element): boolean =>
    [element.getRootNode(), element.ownerDocument].includes(each.getRootNode());
  const found = flatLineage(element)
    .slice(1)
    .find(
      (each) =>
        isReachable(each) &&
        (contains(metricsOf(each), position === "fixed" ? position : "absolute") || isCell(each)),
    );
  return found && found !== body.parentElement ? found : position === "fixed" ? null : body;
}

/** An element's position within its offset parent, without scrolling and transforms. */
function offsetOf(element: Element, axis: "x" | "y"): number {
  const parent = offsetParent(element);
  let offset = 0;
  for (let each = measure(element); each?.container; each = each.container) {
    const { box, node } = each.container;
    offset += box.children.get(each.node)?.[axis] ?? 0;
    if (node === parent && node !== element.ownerDocument.body)
      return offset - box.border[axis === "x" ? "left" : "top"];
  }
  return offset;
}

function scrollSize(element: Element, axis: "width" | "height"): number {
  const frame = portOf(element);
  if (!frame) return 0;
  if (element === element.ownerDocument.documentElement) approximate("sizes");
  const { extent, border, padding } = frame.box;
  const reach = extent[axis] - (axis === "width" ? across : down)(border);
  if (axis === "width" || !isTag(element, "textarea")) return reach;
  const text = textSize(`${element.value} `, metricsOf(element), frame.width - across(padding));
  return Math.max(reach, text.height + down(padding));
}

function clientSize(element: Element, axis: "width" | "height"): number {
  const frame = portOf(element);
  return frame && metricsOf(element).display !== "inline" ? paddingRect(frame)[axis] : 0;
}

const NUMBERS: Record<string, (element: Element) => number> = {
  clientWidth: (element) => clientSize(element, "width"),
  clientHeight: (element) => clientSize(element, "height"),
  clientLeft: (element) => layoutOf(element)?.frameOf(element)?.box.border.left ?? 0,
  clientTop: (element) => layoutOf(element)?.frameOf(element)?.box.border.top ?? 0,
  scrollWidth: (element) => scrollSize(element, "width"),
  scrollHeight: (element) => scrollSize(element, "height"),
  offsetWidth: (element) => measure(element)?.width ?? 0,
  offsetHeight: (element) => measure(element)?.height ?? 0,
  offsetLeft: (element) => offsetOf(element, "x"),
  offsetTop: (element) => offsetOf(element, "y"),
};

/** A text's characters share its width evenly. */
function rectsOf(range: Range): Rect[] {
  const {
    startContainer,
    startOffset,
    endContainer,
    endOffset,
    commonAncestorContainer: parent,
  } = range;
  const nodes = isElement(parent)
    ? childrenOf(parent).filter((child) => range.intersectsNode(child))
    : [parent];
  return nodes.flatMap((node) => {
    const frame = measure(node);
    if (!frame || isElement(node)) return frame ?? [];
    const length = node.nodeValue?.length ?? 0;
    const [start, end] = [
      node === startContainer ? startOffset : 0,
      node === endContainer ? endOffset : length,
    ];
    const step = frame.width / (length || 1);
    return { ...frame, x: frame.x + start * step, width: (end - start) * step };
  });
}

function union(rects: Rect[]): Rect | undefined {
  return rects.reduce<Rect | undefined>((a = rects[0], b) => {
    const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
    return {
      x,
      y,
      width: Math.max(a.x + a.width, b.x + b.width) - x,
      height: Math.max(a.y + a.height, b.y + b.height) - y,
    };
  }, undefined);
}

function installRects<Self>(
  window: DomWindow,
  prototype: object,
  rectsIn: (self: Self) => Rect[],
): void {
  const whileInspecting: Method = Reflect.get(prototype, "getBoundingClientRect");
  defineAll(prototype, {
    getBoundingClientRect(this: Self) {
      return isInspecting() ? whileInspecting.call(this) : toDomRect(window, union(rectsIn(this)));
    },
    getClientRects(this: Self) {
      const list = rectsIn(this).map((rect) => toDomRect(window, rect));
      return Object.assign(list, { item: (index: number) => list[index] ?? null });
    },
  });
}

/** An element in a shadow tree is retargeted to its host. */
function elementsFromPoint(this: Document | ShadowRoot, x: number, y: number): Element[] {
  approximate("hit-testing");
  const document = this.ownerDocument ?? this;
  const { innerWidth, innerHeight } = document.defaultView!;
  if (x < 0 || y < 0 || x > innerWidth || y > innerHeight) return [];
  const seen = (element: Element): Element => {
    const root = element.getRootNode();
    const host = root === this ? undefined : (root as ShadowRoot).host;
    return host ? seen(host) : element;
  };
  return [...new Set([...elementsAt(document, { x, y }).map(seen), document.documentElement])];
}

/** Call it after `prepareWindow` and `installTimers`. */
export function installLayout(window: DomWindow): void {
  const layout = new Layout(window.document);
  installScrolling(window, layout);
  installObservers(window, layout);
  installRects(window, window.Element.prototype, (self: Element) => [measure(self) ?? []].flat());
  installRects(window, window.Range.prototype, rectsOf);
  for (const [name, read] of Object.entries({ ...NUMBERS, offsetParent })) {
    const { prototype } = name.startsWith("offset") ? window.HTMLElement : window.Element;
    Object.defineProperty(prototype, name, {
      configurable: true,
      get(this: Element) {
        const value = read(this);
        return typeof value === "number" ? Math.round(value) : value;
      },
    });
  }
  for (const { prototype } of [window.Document, window.ShadowRoot])
    defineAll(prototype, {
      elementsFromPoint,
      elementFromPoint(this: Document, x: number, y: number) {
        return elementsFromPoint.call(this, x, y)[0] ?? null;
      },
    });
  defineAll(window.SVGElement.prototype, {
    getBBox(this: Element) {
      return toDomRect(window, { ...(measure(this) ?? NO_RECT), ...ORIGIN });
    },
    getComputedTextLength(this: Element) {
      return measure(this)?.width ?? 0;
    },
  });
  const visualViewport = Object.defineProperties(new window.EventTarget(), {
    width: { get: () => window.innerWidth },
    height: { get: () => window.innerHeight },
    pageLeft: { get: () => window.scrollX },
    pageTop: { get: () => window.scrollY },
  });
  defineAll(visualViewport, { scale: 1, offsetLeft: 0, offsetTop: 0 });
  defineAll(window, { visualViewport });
}
