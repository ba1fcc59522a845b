/** Fixes jsdom's elements, and marks the members that jsdom only stubs as unsupported. */

import { unsupported } from "../base/errors";
import { define, defineAll, defineGetterIfMissing, type DomWindow } from "../base/patch";
import { defineAccessor } from "../dom/define-members";
import { giveSvgClass } from "../platform/svg";
import { watchElements } from "./element-hooks";
import type { Impl } from "./jsdom";
import { implOf, loadLibrary, nodeOf } from "./jsdom-window";

/** jsdom compiles only the handlers that it knows, which leaves out `onpointerdown` and many more. */
function compileHandlers(window: DomWindow, allows: (code: string) => boolean): void {
  const { Function } = window;
  watchElements(window.document, "*", {
    changed(element, name) {
      if (!name.startsWith("on") || name in implOf(element) || !(name in element)) return;
      const code = element.getAttribute(name);
      function handler(this: Element, event: Event): unknown {
        const body = `with (this.ownerDocument) with (this.form ?? {}) with (this) {${code}\n}`;
        return allows(code!) ? new Function("event", body).call(this, event) : undefined;
      }
      Reflect.set(element, name, code === null ? null : handler);
    },
  });
}

export function installPolyfills(
  window: DomWindow,
  allowsHandler: (code: string) => boolean,
): void {
  const { document } = window;
  loadLibrary().svgElements.init ??= (impl: Impl) =>
    giveSvgClass(Reflect.get(impl, "_globalObject"), nodeOf(impl));
  compileHandlers(window, allowsHandler);
  defineAccessor(
    window.HTMLElement.prototype,
    "contentEditable",
    (self) => self.getAttribute("contenteditable")?.replace(/^$/, "true") ?? "inherit",
    (self, value) =>
      value === "inherit"
        ? self.removeAttribute("contenteditable")
        : self.setAttribute("contenteditable", value),
  );
  define(
    window.CustomElementRegistry.prototype,
    "getName",
    function (this: Window, wanted: unknown) {
      const definitions: { name: string; objectReference: unknown }[] = Reflect.get(
        implOf(this),
        "_customElementDefinitions",
      );
      return definitions.find(({ objectReference }) => objectReference === wanted)?.name ?? null;
    },
  );
  // Playwright emulates focus for every page.
  defineAll(document, { hasFocus: () => true });
  defineGetterIfMissing(document, "scrollingElement", () => document.documentElement);
  define(window.HTMLMediaElement.prototype, "addTextTrack", () =>
    unsupported("The page's addTextTrack()"),
  );
}
