/** Fills in the standard DOM APIs that happy-dom or jsdom leave out. */

import cssEscape from "css.escape";
import { installSelectors } from "./css";
import { installActivation } from "./activation";
import { installDialogElement } from "./dialog-element";
import { isTextField } from "./editing";
import { unsupported } from "./errors";
import { focusedElement, installFocus } from "./focus";
import { installListeners } from "./listeners";
import { installPointerCapture } from "./pointer-capture";
import { installPopovers } from "./popovers";
import { installSubmission } from "./submission";
import { installValidity } from "./validity";
import { installDialogs } from "./dialogs";
import { installFileChoosers } from "./files";
import { correctHappyDom, isHappyDom } from "./happy-dom";
import { cleanValues } from "./input-values";
import { installLayout } from "./layout";
import {
  define,
  defineAccessor,
  defineGetterIfMissing,
  defineIfMissing,
  wrapMethod,
  type DomWindow,
} from "./patch";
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
  refuseWhatIsMissing(window);
  installSelectors(window);
  installStyles(window);
  installLayout(window);
  installActivation(window);
  installPointerCapture(window);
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

/** The page would get a TypeError from these, which a test does not see, and go on without their effect. */
function refuseWhatIsMissing(window: DomWindow): void {
  define(window.document, "execCommand", (command: string) => {
    if (command.toLowerCase() !== "copy") unsupported(`document.execCommand("${command}")`);
    const field = focusedElement(window.document);
    const text = isTextField(field)
      ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined)
      : String(window.getSelection());
    if (text) void window.navigator.clipboard.writeText(text);
    return true;
  });
  define(window.Element.prototype, "requestFullscreen", () => unsupported("requestFullscreen()"));
  wrapMethod(window.HTMLElement.prototype, "attachInternals", (original) => {
    return function (this: Element) {
      const isLacking = !original || Reflect.get(this.constructor, "formAssociated");
      return isLacking
        ? unsupported(`attachInternals() of <${this.localName}>`)
        : original.call(this);
    };
  });
}

function fillIn(window: DomWindow): void {
  const nothing = (): void => {};
  defineIfMissing(window.Element.prototype, {
    getAnimations: () => [],
    scrollIntoView: nothing,
    scrollTo: nothing,
    scrollBy: nothing,
  });
  defineIfMissing(window, { PointerEvent: class PointerEvent extends window.MouseEvent {} });
  defineIfMissing(window.document, { getAnimations: () => [] });
  for (const scope of [window, globalThis]) defineIfMissing(scope, { CSS: { escape: cssEscape } });

  // jsdom's list does not follow `selectedIndex`.
  defineAccessor(window.HTMLSelectElement.prototype, "selectedOptions", (self) => {
    const chosen = [...self.options].filter((option) => option.selected);
    return Object.assign(chosen, { item: (index: number) => chosen[index] ?? null });
  });

  const { prototype } = window.HTMLElement;
  defineGetterIfMissing(prototype, "isContentEditable", function (this: Element) {
    return editingHost(this) !== undefined;
  });
  const setText = (self: Element, text: string): string => (self.textContent = text);
  defineAccessor(prototype, "innerText", innerText, "innerText" in prototype ? undefined : setText);

  let copied = "";
  defineIfMissing(window.navigator, {
    clipboard: {
      readText: async () => copied,
      writeText: async (text: string) => void (copied = text),
    },
  });
}
