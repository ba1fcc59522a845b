/** Scroll offsets, the methods that change them, and `scroll` events. */

import { approximate } from "../base/capabilities";
import { defineAll, type DomWindow, newEvent } from "../base/patch";
import { metricsOf } from "../css/metrics";
import type { Point } from "./box";
import { type Frame, type Layout, layoutOf, ORIGIN, paddingRect } from "./geometry";

type Alignment = ScrollLogicalPosition | "centerIfNeeded";

const announcers = new WeakMap<Layout, (node: Node) => void>();

/** The viewport stands for the root element. */
const scrollerOf = (node: Node): Node =>
  node === node.ownerDocument?.documentElement ? node.ownerDocument : node;

function scroll(layout: Layout, frame: Frame, to: Point): void {
  if (layout.scroll(frame, to)) announcers.get(layout)!(frame.node);
}

function offsetOf(node: Node): Point {
  const layout = layoutOf(node);
  const frame = layout?.hasScrolled(scrollerOf(node)) && layout.frameOf(scrollerOf(node));
  return layout && frame ? layout.offsetOf(frame) : ORIGIN;
}

function scrollTo(node: Node, { left, top }: ScrollToOptions): void {
  const layout = layoutOf(node);
  const from = offsetOf(node);
  const to = { x: Number(left ?? from.x) || 0, y: Number(top ?? from.y) || 0 };
  // Routers go to the top at each navigation, which needs no layout.
  if (!layout || (to.x === from.x && to.y === from.y)) return;
  if (to.x || to.y) approximate("scrolling");
  layout.isUsed = true;
  const frame = layout.frameOf(scrollerOf(node));
  if (frame) scroll(layout, frame, to);
}

/** How far a scrollport must scroll to show a range, on one axis. */
function distance(start: number, size: number, port: number, room: number, how: Alignment): number {
  const [toStart, toEnd] = [start - port, start + size - port - room];
  if (how === "start" || how === "end") return how === "start" ? toStart : toEnd;
  const isInView = toStart * toEnd <= 0;
  if (how !== "nearest") return isInView && how !== "center" ? 0 : (toStart + toEnd) / 2;
  return isInView ? 0 : Math.abs(toStart) < Math.abs(toEnd) ? toStart : toEnd;
}

export function scrollIntoView(
  element: Element,
  block: Alignment = "start",
  inline: Alignment = "nearest",
): void {
  const layout = layoutOf(element);
  const frame = layout?.frameOf(element);
  if (!layout || !frame) return;
  let { x, y } = frame;
  for (let each = frame; each.container; each = each.container) {
    const { container } = each;
    const isFixed = metricsOf(each.node as Element).value("position") === "fixed";
    if (isFixed || !layout.scrolls(container)) continue;
    const [port, from] = [paddingRect(container), layout.offsetOf(container)];
    scroll(layout, container, {
      x: from.x + distance(x, frame.width, port.x, port.width, inline),
      y: from.y + distance(y, frame.height, port.y, port.height, block),
    });
    const to = layout.offsetOf(container);
    [x, y] = [x - to.x + from.x, y - to.y + from.y];
  }
}

/** As Playwright does before an action. */
export function scrollIntoViewIfNeeded(element: Element): void {
  scrollIntoView(element, "centerIfNeeded", "centerIfNeeded");
}

function methodsFor(nodeOf: (self: Node) => Node): Record<string, unknown> {
  const optionsOf = (first: unknown, top?: number): ScrollToOptions =>
    typeof first === "object" ? (first ?? {}) : { left: first as number, top };
  function to(this: Node, first: unknown, second?: number): void {
    scrollTo(nodeOf(this), optionsOf(first, second));
  }
  function scrollBy(this: Node, first: unknown, second?: number): void {
    const [{ left = 0, top = 0 }, { x, y }] = [optionsOf(first, second), offsetOf(nodeOf(this))];
    scrollTo(nodeOf(this), { left: x + left, top: y + top });
  }
  return { scroll: to, scrollTo: to, scrollBy };
}

export function installScrolling(window: DomWindow, layout: Layout): void {
  const { document, requestAnimationFrame } = window;
  const { prototype } = window.Element;
  const scrolled = new Set<Node>();
  announcers.set(layout, (node) => {
    if (scrolled.add(node).size > 1) return;
    requestAnimationFrame(() => {
      const targets = [...scrolled];
      scrolled.clear();
      for (const type of ["scroll", "scrollend"])
        for (const target of targets)
          target.dispatchEvent(newEvent(window, type, { bubbles: target === document }));
    });
  });
  const reveal = (element: Element, block: Alignment, inline: Alignment): void => {
    approximate("scrolling");
    layout.isUsed = true;
    scrollIntoView(element, block, inline);
  };
  defineAll(
    window,
    methodsFor(() => document),
  );
  defineAll(prototype, {
    ...methodsFor((self) => self),
    scrollIntoView(this: Element, how: boolean | ScrollIntoViewOptions = true) {
      const { block = how === false ? "end" : "start", inline = "nearest" } = Object(how);
      reveal(this, block, inline);
    },
    scrollIntoViewIfNeeded(this: Element) {
      reveal(this, "centerIfNeeded", "centerIfNeeded");
    },
  });
  for (const [axis, side] of [
    ["x", "Left"],
    ["y", "Top"],
  ] as const) {
    Object.defineProperty(prototype, `scroll${side}`, {
      configurable: true,
      get(this: Element) {
        return offsetOf(this)[axis];
      },
      set(this: Element, offset: number) {
        scrollTo(this, { [side.toLowerCase()]: offset });
      },
    });
    for (const name of [`scroll${axis.toUpperCase()}`, `page${axis.toUpperCase()}Offset`])
      Object.defineProperty(window, name, {
        configurable: true,
        get: () => offsetOf(document)[axis],
        set: (value) => defineAll(window, { [name]: value }),
      });
  }
}
