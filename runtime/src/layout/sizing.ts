/** Lays out an element's box, and caches it until the element or a descendant changes. */

import { flatChildren, isElement, TEXT_NODE } from "../base/tree";
import { styleOf } from "../css/computed-style";
import { type Metrics, metricsOf } from "../css/metrics";
import { hasText } from "../css/visibility";
import {
  across,
  bareBox,
  type Box,
  type Content,
  down,
  type Edges,
  type Item,
  largest,
  NO_EDGES,
  type Space,
  total,
} from "./box";
import { flexColumn, flexRow, grid } from "./flex";
import { flow, isInLine } from "./flow";
import { intrinsicSize, isPicture, lineWidths, textSize } from "./intrinsic-sizes";
import { contains, placeDescendants } from "./positioning";

const HEIGHTS = ["height", "min-height", "max-height"];

type Axis = "width" | "height";

function edgesOf(read: (side: string) => number | undefined): Edges {
  const [top, right, bottom, left] = ["top", "right", "bottom", "left"].map(
    (side) => read(side) ?? 0,
  );
  return { top, right, bottom, left };
}

function textItem(node: Node, metrics: Metrics): Item {
  const text = node.nodeValue ?? "";
  return {
    node,
    metrics,
    isText: true,
    margin: NO_EDGES,
    naturalWidth: () => largest(lineWidths(text, metrics)),
    layOut(space) {
      const { width, height } = textSize(text, metrics, space.fixed?.width ?? space.width);
      return bareBox(width, height);
    },
  };
}

export class ElementItem implements Item {
  readonly node: Element;
  readonly metrics: Metrics;
  readonly isText = false;
  readonly margin: Edges;
  private readonly border: Edges;
  private readonly itemOf: (element: Element) => ElementItem;
  private readonly boxes = new Map<string, Box>();
  private children: { inFlow: Item[]; positioned: Map<Element, Item | undefined> } | undefined;
  /** Most boxes do not depend on their parent's height. */
  private readonly needsHeight: boolean;
  private widest: number | undefined;

  constructor(element: Element, itemOf: ElementItem["itemOf"]) {
    const metrics = (this.metrics = metricsOf(element));
    this.node = element;
    this.itemOf = itemOf;
    this.needsHeight =
      metrics.display === "inline" || HEIGHTS.some((name) => metrics.value(name)?.includes("%"));
    this.margin = edgesOf((side) => metrics.length(`margin-${side}`));
    this.border = edgesOf((side) => metrics.border(side));
  }

  naturalWidth(): number {
    if (this.widest !== undefined) return this.widest;
    const frame = across(this.border) + across(this.padding(0));
    const width = this.declared("width", undefined, frame) ?? this.contentWidth() + frame;
    return (this.widest = this.clamped(width, "width", undefined, frame) + across(this.margin));
  }

  layOut(space: Space): Box {
    const { width, fixed, shrinksToFit } = space;
    const height = this.needsHeight ? space.height : undefined;
    const key = `${width} ${height} ${fixed?.width} ${fixed?.height} ${!!shrinksToFit}`;
    return this.boxes.get(key) ?? this.boxes.set(key, this.build(space)).get(key)!;
  }

  private padding(whole: number): Edges {
    return edgesOf((side) => this.metrics.length(`padding-${side}`, whole));
  }

  /** A declared size, as that of the border box. */
  private declared(name: string, whole: number | undefined, frame: number): number | undefined {
    const { metrics, node } = this;
    if (metrics.display === "inline" && !isPicture(node)) return undefined;
    const attribute = node.localName === "svg" ? (node.getAttribute(name) ?? undefined) : undefined;
    const size = metrics.pixels(metrics.value(name) ?? attribute, whole);
    if (size === undefined) return undefined;
    return metrics.value("box-sizing") === "border-box" ? Math.max(size, frame) : size + frame;
  }

  private clamped(size: number, axis: Axis, whole: number | undefined, frame: number): number {
    const [least, most] = ["min", "max"].map((end) =>
      this.declared(`${end}-${axis}`, whole, frame),
    );
    return Math.max(frame, least ?? 0, Math.min(size, most ?? Infinity));
  }

  /** Each positioned child comes with the item that precedes it. */
  private get items(): NonNullable<ElementItem["children"]> {
    if (this.children) return this.children;
    const children = (this.children = { inFlow: [] as Item[], positioned: new Map() });
    const collect = (parent: Element): void => {
      for (const child of flatChildren(parent)) {
        if (child.nodeType === TEXT_NODE && hasText(child))
          children.inFlow.push(textItem(child, this.metrics));
        if (!isElement(child) || !styleOf(child).rendered) continue;
        const item = this.itemOf(child);
        if (item.metrics.display === "contents") collect(child);
        else if (item.metrics.isOutOfFlow) children.positioned.set(child, children.inFlow.at(-1));
        else children.inFlow.push(item);
      }
    };
    if (!intrinsicSize(this.metrics)) collect(this.node);
    return children;
  }

  private get isRow(): boolean {
    const { display } = this.metrics;
    return display.includes("flex") && !this.metrics.value("flex-direction")?.startsWith("column");
  }

  private contentWidth(): number {
    const {
      metrics,
      items: { inFlow },
    } = this;
    const own = intrinsicSize(metrics);
    if (own)
      return isPicture(this.node)
        ? (own.width * (metrics.length("height") ?? own.height)) / (own.height || 1)
        : own.width;
    const widths = inFlow.map((item) => item.naturalWidth());
    const columns = metrics.display.includes("grid") && metrics.value("grid-template-columns");
    if (this.isRow || columns || metrics.display === "table-row")
      return total(widths) + (metrics.length("column-gap") ?? 0) * Math.max(0, widths.length - 1);
    const inLine = /flex|grid/.test(metrics.display)
      ? []
      : widths.filter((_, index) => isInLine(inFlow[index]));
    return Math.max(largest(widths), total(inLine));
  }

  private fill(space: Space): Content {
    const {
      metrics,
      node,
      items: { inFlow },
    } = this;
    const own = intrinsicSize(metrics);
    const [wide, high = 1] = (metrics.value("aspect-ratio") ?? "").split("/").map(Number);
    const ratio = wide ? high / wide : own && isPicture(node) ? own.height / (own.width || 1) : 0;
    if (own) return { placed: new Map(), height: ratio ? space.width * ratio : own.height };
    const arrange = this.isRow ? flexRow : metrics.display.includes("flex") ? flexColumn : grid;
    const content = /flex|grid|^table-row$/.test(metrics.display)
      ? arrange(metrics, inFlow, space)
      : flow(inFlow, space);
    const hasLine = node.hasAttribute("contenteditable") || node.localName === "button";
    return {
      ...content,
      height: Math.max(content.height, space.width * ratio, hasLine ? metrics.lineHeight : 0),
    };
  }

  private build(space: Space): Box {
    const { metrics, margin, border, node } = this;
    const padding = this.padding(space.width);
    const [frameX, frameY] = [across(border) + across(padding), down(border) + down(padding)];
    const room = space.width - across(margin);
    const hugs = /^(table|.*-content)$/.test(metrics.value("width") ?? metrics.display);
    const auto = (): number => {
      if (intrinsicSize(metrics) && (space.shrinksToFit || node.localName !== "svg"))
        return this.contentWidth() + frameX;
      return space.shrinksToFit || hugs ? Math.min(this.contentWidth() + frameX, room) : room;
    };
    const wanted = space.fixed?.width ?? this.declared("width", space.width, frameX) ?? auto();
    const width = this.clamped(wanted, "width", space.width, frameX);
    const clamp = (size: number): number => this.clamped(size, "height", space.height, frameY);
    const given = space.fixed?.height ?? this.declared("height", space.height, frameY);
    // Percentages pass through an inline box.
    const passed = metrics.display === "inline" ? space.height : undefined;
    const inner = {
      width: width - frameX,
      height: given === undefined ? passed : clamp(given) - frameY,
    };
    let content = this.fill(inner);
    const height = clamp(given ?? content.height + frameY);
    if (
      given === undefined &&
      height !== content.height + frameY &&
      /flex|grid/.test(metrics.display)
    )
      content = this.fill({ ...inner, height: height - frameY });
    const box = { ...bareBox(width, height), margin, border, padding };
    const [left, top] = [border.left + padding.left, border.top + padding.top];
    for (const [child, { box: its, x, y }] of content.placed) {
      box.children.set(child, { box: its, x: left + x, y: top + y });
      for (const [element, place] of its.escaping)
        box.escaping.set(element, { x: left + x + place.x, y: top + y + place.y });
    }
    for (const [element, before] of this.items.positioned) {
      const last = before && !this.isRow ? content.placed.get(before.node) : undefined;
      box.escaping.set(element, { x: left, y: top + (last ? last.y + last.box.height : 0) });
    }
    placeDescendants(box, this.itemOf, (position) => contains(metrics, position));
    return box;
  }
}
