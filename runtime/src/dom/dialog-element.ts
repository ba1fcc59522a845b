/** `<dialog>`. jsdom has none of its methods, and happy-dom's only set the attribute. */

import { domError, type DomWindow } from "../base/patch";
import { inNextTask } from "../base/timing";
import { flatDescendants, flatLineage } from "../base/tree";
import { invalidateStyles } from "../css/computed-style";
import { addLayer, isModal, layerOf, removeLayer } from "../css/top-layer";
import { fireAt } from "./events";
import { focus, focusedElement, isTabStop } from "./focus";
import { defineAccessor, defineMethods } from "./define-members";
import { announceToggle, focusAutofocus, hidePopoversExcept } from "./popovers";

export function openDialog(dialog: HTMLElement, kind: "dialog" | "modal"): void {
  if (dialog.hasAttribute("open")) {
    if (isModal(dialog) === (kind === "modal")) return;
    throw domError(dialog, "InvalidStateError", "The dialog is already open in the other mode.");
  }
  if (kind === "modal" && !dialog.isConnected)
    throw domError(dialog, "InvalidStateError", "The element is not in a Document.");
  if (!announceToggle(dialog, true)) return;
  const document = dialog.ownerDocument;
  dialog.setAttribute("open", "");
  addLayer({ element: dialog, kind, opener: focusedElement(document) });
  invalidateStyles();
  hidePopoversExcept(document, dialog);
  if (!focusAutofocus(dialog)) focus(flatDescendants(dialog).find(isTabStop) ?? dialog);
}

export function closeDialog(dialog: HTMLElement, result?: string | null): void {
  if (!dialog.hasAttribute("open")) return;
  announceToggle(dialog, false);
  const layer = layerOf(dialog);
  const hasFocus = flatLineage(focusedElement(dialog.ownerDocument)).includes(dialog);
  removeLayer(dialog);
  dialog.removeAttribute("open");
  invalidateStyles();
  if (result != null) Reflect.set(dialog, "returnValue", String(result));
  if (layer && (hasFocus || layer.kind === "modal")) focus(layer.opener);
  void inNextTask(() => fireAt(dialog, "close"));
}

/** False if a listener kept the dialog open. */
export function requestClose(
  dialog: HTMLElement,
  result?: string | null,
  cancelable = true,
): boolean {
  if (dialog.hasAttribute("open") && !fireAt(dialog, "cancel", { cancelable })) return false;
  closeDialog(dialog, result);
  return true;
}

/** What closes a dialog besides a script: "any", "closerequest" or "none". */
export function closedBy(dialog: Element): string {
  const value = dialog.getAttribute("closedby")?.toLowerCase() ?? "";
  if (/^(any|closerequest|none)$/.test(value)) return value;
  return isModal(dialog) ? "closerequest" : "none";
}

const results = new WeakMap<Element, string>();

export function installDialogElement({ HTMLDialogElement: { prototype } }: DomWindow): void {
  defineMethods(prototype, {
    show: (self) => openDialog(self, "dialog"),
    showModal: (self) => openDialog(self, "modal"),
    close: closeDialog,
    requestClose: (self, result?: string) => void requestClose(self, result),
  });
  defineAccessor(
    prototype,
    "returnValue",
    (self) => results.get(self) ?? "",
    (self, text) => results.set(self, String(text)),
  );
  defineAccessor(prototype, "closedBy", closedBy, (self, value) =>
    self.setAttribute("closedby", value),
  );
}
