/** Gives a page its selection and editing, and fixes the events that jsdom's controls fire. */

import {
  define,
  defineAll,
  defineGetterIfMissing,
  defineIfMissing,
  wrapMethod,
  wrapSetter,
  type DomWindow,
  type Method,
} from "../base/patch";
import { closeOtherDetails } from "../dom/activation";
import { installCommands } from "../dom/exec-command";
import { assignFiles } from "../dom/file-input";
import { queueToggle } from "../dom/popovers";
import { installSelection } from "../dom/selection-api";
import { noteFieldSelection, type Field } from "../dom/text-fields";
import { warnIfMalformed } from "../dom/value-sanitization";
import { watchElements } from "./element-hooks";
import { installElementInternals } from "./element-internals";
import type { Impl } from "./jsdom";
import { implOf, nodeOf } from "./jsdom-window";
import { activate } from "./realm";
import type { Scope } from "./scope";

type FieldImpl = Impl & Record<"_selectionStart" | "_selectionEnd", number>;

let isPatched = false;

/** jsdom sends `select` for every move of a caret, and a `toggle` without states, each from a timer of Node's. */
function patchLibrary(document: Document): void {
  const prototypeOf = (tag: string): object =>
    Object.getPrototypeOf(implOf(document.createElement(tag)));
  for (const prototype of ["input", "textarea"].map(prototypeOf)) {
    define(prototype, "_dispatchSelectEvent", () => {});
    for (const name of ["select", "setSelectionRange"]) {
      wrapMethod(prototype, name, (original) => {
        return function (this: FieldImpl, ...args: unknown[]) {
          const [start, end] = [this._selectionStart, this._selectionEnd];
          original.apply(this, args);
          if (start !== this._selectionStart || end !== this._selectionEnd)
            noteFieldSelection(nodeOf(this) as Field);
        };
      });
    }
  }
  const details = prototypeOf("details");
  define(
    details,
    "_attrModified",
    function (this: Impl, name: string, value: unknown, old: unknown) {
      Object.getPrototypeOf(details)._attrModified.call(this, name, value, old);
      if (name !== "open" || (value === null) === (old === null)) return;
      queueToggle(nodeOf(this), value !== null);
      closeOtherDetails(nodeOf(this));
    },
  );
}

/** jsdom ignores the `delegatesFocus` option. */
function keepDelegatesFocus({ Element: { prototype } }: DomWindow): void {
  const attach: Method = prototype.attachShadow;
  define(prototype, "attachShadow", function (this: Element, init: ShadowRootInit) {
    const root = attach.call(this, init) as ShadowRoot;
    define(root, "delegatesFocus", !!init.delegatesFocus);
    return root;
  });
}

export function installUserInput(scope: Scope): void {
  const { window, closed } = scope;
  if (!isPatched) patchLibrary(window.document);
  isPatched = true;
  installSelection(window, (task) => {
    if (closed.aborted) return;
    const leave = activate(window);
    task();
    leave();
  });
  installCommands(window);
  installElementInternals(scope);
  keepDelegatesFocus(window);
  watchElements<HTMLInputElement>(window.document, "input", {
    changed: (input, name) =>
      name === "value" && !input.value && warnIfMalformed(input, input.defaultValue),
  });
  // Editors and React feature-detect these members before they listen for the events.
  defineAll(window.InputEvent.prototype, { getTargetRanges: () => [] });
  defineGetterIfMissing(window.InputEvent.prototype, "dataTransfer", () => null);
  defineIfMissing(window, { TextEvent: class TextEvent extends window.UIEvent {} });
  wrapSetter(window.HTMLInputElement.prototype, "files", (input: HTMLInputElement, _, files) =>
    assignFiles(input, files as FileList),
  );
}
