/** Members of form controls that happy-dom lacks or gets wrong. */

import { defineIfMissing, wrapMethod, wrapSetter, type DomWindow } from "../../base/patch";
import { inNextTask } from "../../base/timing";
import { fireAt } from "../events";
import { defineAccessor, defineMethods } from "../define-members";
import { symbolOf } from "./symbols";

const textOf = (option: Element): string =>
  (option.textContent ?? "").replace(/[ \t\r\n]+/g, " ").trim();

function correctSelects({ HTMLSelectElement: { prototype } }: DomWindow): void {
  // Of several selected options, happy-dom keeps the second.
  wrapMethod(prototype, symbolOf(prototype, "updateSelectedness")!, (original) => {
    return function (this: HTMLSelectElement, chosen?: Element) {
      if (this.multiple) return;
      const selected = chosen
        ? [chosen]
        : [...this.querySelectorAll("option")].filter((option) => option.selected);
      original.call(this, selected.at(-1));
    };
  });
  defineAccessor(prototype, "selectedIndex", (self) =>
    [...self.options].findIndex((option) => option.selected),
  );
}

function correctOptions(window: DomWindow): void {
  const { prototype } = window.HTMLOptionElement;
  defineAccessor(prototype, "text", textOf);
  for (const name of ["value", "label"]) {
    defineAccessor(
      prototype,
      name,
      (self) => self.getAttribute(name) ?? textOf(self),
      (self, text) => self.setAttribute(name, text),
    );
  }
  defineAccessor(
    prototype,
    "defaultSelected",
    (self) => self.hasAttribute("selected"),
    (self, isSet) => self.toggleAttribute("selected", !!isSet),
  );
  function Option(text = "", value?: string, defaultSelected = false, selected = false): Element {
    const given = {
      textContent: text,
      ...(value !== undefined && { value }),
      defaultSelected,
      selected,
    };
    return Object.assign(window.document.createElement("option"), given);
  }
  defineIfMissing(window, { Option });
}

function stepBy(input: HTMLInputElement, count: number): void {
  const wanted = Number(input.value) + count * (Number(input.step) || 1);
  const value = Math.min(
    Number(input.max || Infinity),
    Math.max(Number(input.min || -Infinity), wanted),
  );
  input.value = String(Number(value.toPrecision(15)));
}

function correctFields({ HTMLInputElement, HTMLTextAreaElement }: DomWindow): void {
  wrapSetter(HTMLTextAreaElement.prototype, "value", (_, set, text) =>
    set(String(text ?? "").replace(/\r\n?/g, "\n")),
  );
  defineMethods(HTMLInputElement.prototype, {
    stepUp: (self, count: number = 1) => stepBy(self, count),
    stepDown: (self, count: number = 1) => stepBy(self, -count),
  });
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement]) {
    wrapMethod(prototype, "setRangeText", (original) => {
      return function (
        this: HTMLInputElement,
        text: string,
        start?: number,
        end?: number,
        mode?: string,
      ) {
        original.call(this, text, start, end, mode);
        if (mode === "end" && start !== undefined)
          this.setSelectionRange(start + text.length, start + text.length);
      };
    });
  }
}

const defaults = new WeakMap<Element, string>();

/** An output's default is its text until a script sets a value. */
function correctOutputs({ HTMLOutputElement: { prototype } }: DomWindow): void {
  defineAccessor(
    prototype,
    "defaultValue",
    (self) => defaults.get(self) ?? self.value,
    (self, text) => (defaults.has(self) ? defaults.set(self, text) : (self.textContent = text)),
  );
  wrapSetter(prototype, "value", (self: HTMLOutputElement, set, text) => {
    defaults.set(self, self.defaultValue);
    set(text);
  });
}

const toggling = new WeakSet<Element>();

/** happy-dom fires `toggle` on `<details>` at once. A browser fires one in a later task, for all changes so far. */
function delayToggles({ HTMLDetailsElement: { prototype } }: DomWindow): void {
  defineMethods(prototype, {
    dispatchEvent(self, event: Event) {
      if (event.type !== "toggle" || event.eventPhase || "newState" in event)
        return Object.getPrototypeOf(prototype).dispatchEvent.call(self, event);
      const state = (isOpen: boolean): string => (isOpen ? "open" : "closed");
      const oldState = state(!self.open);
      if (toggling.has(self)) return true;
      toggling.add(self);
      void inNextTask(
        () =>
          toggling.delete(self) && fireAt(self, "toggle", { oldState, newState: state(self.open) }),
      );
      return true;
    },
  });
}

export function correctControls(window: DomWindow): void {
  correctSelects(window);
  correctOptions(window);
  correctFields(window);
  correctOutputs(window);
  delayToggles(window);
  defineAccessor(
    window.HTMLFormElement.prototype,
    "enctype",
    (self) => self.getAttribute("enctype") ?? "application/x-www-form-urlencoded",
  );
}
