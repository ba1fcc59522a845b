/** Which dialogs and popovers are open, and what a modal dialog makes inert. */

import { flatLineage } from "../base/tree";

type Kind = "dialog" | "modal" | "popover";

interface Layer {
  element: HTMLElement;
  kind: Kind;
  /** The element that had the focus before the layer opened. */
  opener: Element;
}

const stacks = new WeakMap<Document, Layer[]>();

/** From the lowest up. A layer that has left the document, or lost its attribute, is closed. */
export function layersOf(document: Document): Layer[] {
  const layers = (stacks.get(document) ?? []).filter(
    ({ element, kind }) =>
      element.isConnected && element.hasAttribute(kind === "popover" ? "popover" : "open"),
  );
  if (stacks.has(document)) stacks.set(document, layers);
  return layers;
}

export function layerOf(element: Element): Layer | undefined {
  return layersOf(element.ownerDocument).find((layer) => layer.element === element);
}

export function addLayer(layer: Layer): void {
  const document = layer.element.ownerDocument;
  stacks.set(document, [
    ...layersOf(document).filter(({ element }) => element !== layer.element),
    layer,
  ]);
}

export function removeLayer(element: Element): void {
  const document = element.ownerDocument;
  stacks.set(
    document,
    layersOf(document).filter((layer) => layer.element !== element),
  );
}

export const isModal = (element: Element): boolean => layerOf(element)?.kind === "modal";
export const isPopoverOpen = (element: Element): boolean => layerOf(element)?.kind === "popover";

export function modalOf(document: Document): Element | undefined {
  return layersOf(document)
    .filter(({ kind }) => kind === "modal")
    .at(-1)?.element;
}

/** The modal dialog that the element lies behind. */
export function blockingModal(element: Element): Element | undefined {
  const modal = modalOf(element.ownerDocument);
  return modal && !flatLineage(element).includes(modal) ? modal : undefined;
}

export function isInert(element: Element): boolean {
  const modal = modalOf(element.ownerDocument);
  const path = flatLineage(element);
  // A modal dialog escapes its ancestors' inertness.
  const inside = modal ? path.slice(0, path.indexOf(modal) + 1) : path;
  return !inside.length || inside.some((each) => each.hasAttribute("inert"));
}
