/** Fills in the standard DOM APIs that happy-dom or jsdom leave out. */

import cssEscape from "css.escape";
import { installSelectors } from "./css";
import { installActivation } from "./activation";
import { installDialogElement } from "./dialog-element";
import { installFocus } from "./focus";
import { installListeners } from "./listeners";
import { installPopovers } from "./popovers";
import { installSubmission } from "./submission";
import { installValidity } from "./validity";
import { installDialogs } from "./dialogs";
import { installFileChoosers } from "./files";
import { correctHappyDom, isHappyDom } from "./happy-dom";
import { cleanValues } from "./input-values";
import { installLayout } from "./layout";
import { defineGetterIfMissing, defineIfMissing, type DomWindow } from "./patch";
import { installStyles, useStyleSource, type StyleSource } from "./styles";
import { innerText } from "./text";
import { editingHost } from "./tree";

const prepared = new WeakSet<Document>();

/** Call it for each new window, before the app loads. Further calls do nothing. */
export function prepareWindow(domWindow: object): void {
  const window = domWindow as DomWindow;
  if (prepared.has(window.document)) return;
  prepared.add(window.document);
  installListeners(window);
  if (isHappyDom(window)) correctHappyDom(window);
  fillIn(window);
  installSelectors(window);
  installStyles(window);
  installLayout(window);
  installActivation(window);
  cleanValues(window);
  installFocus(window);
  installValidity(window);
  installSubmission(window);
  installDialogElement(window);
  installPopovers(window);
  installDialogs(window);
  installFileChoosers(window);
}

/** Takes declared styles from a full cascade instead of from the DOM library. */
export function setStyleSource(window: object, source: StyleSource): void {
  prepareWindow(window);
  useStyleSource((window as DomWindow).document, source);
}

function fillIn(window: DomWindow): void {
  const nothing = (): void => {};
  defineIfMissing(window.Element.prototype, {
    getAnimations: () => [],
    hasPointerCapture: () => false,
    setPointerCapture: nothing,
    releasePointerCapture: nothing,
    scrollIntoView: nothing,
    scrollTo: nothing,
    scrollBy: nothing,
  });
  defineIfMissing(window, { PointerEvent: class PointerEvent extends window.MouseEvent {} });
  defineIfMissing(window.document, { getAnimations: () => [] });
  for (const scope of [window, globalThis]) defineIfMissing(scope, { CSS: { escape: cssEscape } });

  const { prototype } = window.HTMLElement;
  defineGetterIfMissing(prototype, "isContentEditable", function (this: Element) {
    return editingHost(this) !== undefined;
  });
  if (!("innerText" in prototype)) {
    Object.defineProperty(prototype, "innerText", {
      configurable: true,
      get(this: Element) {
        return innerText(this);
      },
      set(this: Element, text: string) {
        this.textContent = text;
      },
    });
  }

  let copied = "";
  defineIfMissing(window.navigator, {
    clipboard: {
      readText: async () => copied,
      writeText: async (text: string) => void (copied = text),
    },
  });
}
