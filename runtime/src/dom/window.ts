/** Fills in the standard DOM APIs that happy-dom or jsdom leave out. */

import cssEscape from "css.escape";
import { unsupported } from "../base/errors";
import {
  define,
  defineGetterIfMissing,
  defineIfMissing,
  wrapMethod,
  type DomWindow,
  eventClasses,
} from "../base/patch";
import { editingHost } from "../base/tree";
import { innerText } from "../css/inner-text";
import { watchMutations } from "../css/style-invalidation";
import { installVisibility } from "../css/visibility";
import { installActivation } from "./activation";
import { installComputedStyle } from "./computed-style";
import { installValidity } from "./constraint-validation";
import { installDialogElement } from "./dialog-element";
import { focusedElement, installFocus } from "./focus";
import { customControlTags, isCustomControl } from "./form-controls";
import { installSubmission } from "./form-submission";
import { useLibrary, type DomLibrary } from "./library";
import { installListeners } from "./listeners";
import { defineAccessor } from "./define-members";
import { installPointerCapture } from "./pointer-capture";
import { installPopovers } from "./popovers";
import { installSelectors } from "./selectors";
import { isTextField } from "./text-fields";
import { cleanValues } from "./value-sanitization";

export function completeWindow(window: DomWindow, library: DomLibrary): void {
  useLibrary(library);
  eventClasses.set(window.document, window.Event);
  installListeners(window);
  library.correct(window);
  fillIn(window);
  refuseWhatIsMissing(window);
  installSelectors(window);
  watchMutations(window);
  installComputedStyle(window);
  installVisibility(window);
  installActivation(window);
  installPointerCapture(window);
  cleanValues(window);
  installFocus(window);
  installValidity(window);
  installSubmission(window);
  installDialogElement(window);
  installPopovers(window);
}

/** Without these stubs the page would get a TypeError, which a test does not see, and would carry on. */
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
      const isLacking =
        !original || (isCustomControl(this) && !customControlTags.has(this.ownerDocument));
      return isLacking
        ? unsupported(`attachInternals() of <${this.localName}>`)
        : original.call(this);
    };
  });
}

function setText(self: Element, text: unknown): void {
  const lines = String(text ?? "").split(/\r\n?|\n/);
  const br = (): Element => self.ownerDocument.createElement("br");
  self.replaceChildren(
    ...lines.flatMap((line, index) => (index ? [br(), line] : line)).filter(Boolean),
  );
}

function fillIn(window: DomWindow): void {
  // Routers detect a left click by `which`.
  Object.defineProperty(window.MouseEvent.prototype, "which", {
    configurable: true,
    get(this: MouseEvent) {
      return this.button + 1;
    },
    // happy-dom's constructor may assign `which`.
    set() {},
  });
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
  defineAccessor(prototype, "innerText", innerText, "innerText" in prototype ? undefined : setText);

  let copied = "";
  defineIfMissing(window.navigator, {
    clipboard: {
      readText: async () => copied,
      writeText: async (text: string) => void (copied = text),
    },
  });
}
