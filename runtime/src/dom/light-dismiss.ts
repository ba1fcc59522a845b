/** How Escape, and a click elsewhere, close dialogs and popovers. */

import { flatLineage } from "../base/tree";
import { layersOf } from "../css/top-layer";
import { closedBy, requestClose } from "./dialog-element";
import { hidePopover, hidePopoversExcept, popoverType, referenceOf } from "./popovers";

/** A page may cancel a close by Escape only once per user activation. */
let mayRefuse = true;

export function noteUserActivation(): void {
  mayRefuse = true;
}

export function closeTopmost(document: Document): void {
  const layer = [...layersOf(document)]
    .reverse()
    .find(({ element, kind }) =>
      kind === "popover"
        ? popoverType(element) !== "manual"
        : kind === "modal" || closedBy(element) !== "none",
    );
  if (layer?.kind === "popover") hidePopover(layer.element);
  else if (
    layer &&
    closedBy(layer.element) !== "none" &&
    !requestClose(layer.element, undefined, mayRefuse)
  )
    mayRefuse = false;
}

export function dismissAround(clicked: Element, isOnBackdrop: boolean): void {
  const document = clicked.ownerDocument;
  const path = flatLineage(clicked);
  // Do not close a popover for a click on its own button, which will toggle it.
  const targets = path.map(
    (each) => referenceOf(each, "popovertarget") ?? referenceOf(each, "commandfor"),
  );
  hidePopoversExcept(document, clicked, targets.find(Boolean) ?? undefined);
  const dialog = layersOf(document)
    .filter(({ kind }) => kind !== "popover")
    .at(-1)?.element;
  if (dialog && closedBy(dialog) === "any" && (isOnBackdrop || !path.includes(dialog)))
    requestClose(dialog);
}
