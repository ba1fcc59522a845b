/** Whether a layer that fills the screen or its container, such as a backdrop, lies over an element. */

import {
  flatChildren,
  flatDescendants,
  flatLineage,
  flatParent,
  isElement,
  shadowOf,
} from "../base/tree";
import { onMutations, styleOf, type Declared } from "./computed-style";
import { metricsOf } from "./metrics";
import { isPaintedAbove } from "./paint-order";
import type { RuleSet } from "./rule-set";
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

/** Only unambiguous cases count, since nominal sizes must not decide a verdict. */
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

/** For each document whose cascade is ours, the elements that may be positioned. */
const candidates = new WeakMap<Document, () => Set<Element>>();

/** Styling a whole document for each click would be slow. `rules` gives the rules that set `position`. */
export function watchPositioned(document: Document, rules: (() => RuleSet) | undefined): void {
  if (!rules) return void candidates.delete(document);
  const [found, changed] = [new Set<Element>(), new Map<Node, boolean>()];
  let known: [RuleSet, number] | undefined;
  const visit = (node: Node, isDeep: boolean, isShadowed: boolean): void => {
    if (!isElement(node)) return;
    const isMixed = isShadowed || !!shadowOf(node);
    if (
      isMixed ||
      known![0].mayGive(node, /absolute|fixed|var|inherit/) ||
      node.getAttribute("style")?.includes("position")
    )
      found.add(node);
    if (isDeep) for (const child of flatChildren(node)) visit(child, true, isMixed);
  };
  onMutations(document, (records) => {
    for (const { target, attributeName, addedNodes } of known ? records : []) {
      if (attributeName)
        changed.set(target, /^(class|id)$/.test(attributeName) || !!changed.get(target));
      for (const node of addedNodes) changed.set(node, true);
    }
  });
  candidates.set(document, () => {
    const current = rules();
    if (known?.[0] !== current || known[1] !== current.size)
      changed.set(document.documentElement, true);
    known = [current, current.size];
    for (const [node, isDeep] of changed) {
      const parent = node?.isConnected && flatParent(node);
      if (node?.isConnected)
        visit(node, isDeep, !!parent && (!!shadowOf(parent) || "host" in parent.getRootNode()));
    }
    changed.clear();
    for (const each of found) if (!each.isConnected) found.delete(each);
    return found;
  });
}

export function coveringLayer(element: Element): Element | undefined {
  const { ownerDocument } = element;
  const path = flatLineage(element);
  return [
    ...(candidates.get(ownerDocument)?.() ?? flatDescendants(ownerDocument.documentElement)),
  ].find((each) => {
    const { rendered, declared } = styleOf(each);
    const isLayer =
      rendered && /^(fixed|absolute)$/.test(declared.position ?? "") && !path.includes(each);
    return isLayer && spansOver(each, path) && isPaintedAbove(each, element);
  });
}
