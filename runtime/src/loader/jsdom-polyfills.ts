/** Members that jsdom lacks, and that pages use without looking first. */

import { defineGetterIfMissing, defineIfMissing, defineAll, type DomWindow } from "../base/patch";
import { NOT_CHROMIUM } from "../css/sheet";
import { defineAccessor } from "../dom/members";
import type { Scope } from "./scope";
import { clone } from "./structured-clone";

/** Without these, an assignment would be lost without a sign. Each has its value for a missing attribute. */
const REFLECTED = {
  HTMLElement: { contentEditable: "inherit", inputMode: "", enterKeyHint: "" },
  HTMLImageElement: { loading: "auto", decoding: "auto", referrerPolicy: "" },
  HTMLLinkElement: { as: "" },
};

function reflectAttributes(window: DomWindow): void {
  for (const [owner, members] of Object.entries(REFLECTED)) {
    const { prototype } = window[owner as keyof typeof REFLECTED];
    for (const [name, absent] of Object.entries(members)) {
      if (name in prototype) continue;
      const attribute = name.toLowerCase();
      defineAccessor(
        prototype,
        name,
        (self) => self.getAttribute(attribute) ?? absent,
        (self, value) =>
          value === "inherit"
            ? self.removeAttribute(attribute)
            : self.setAttribute(attribute, value),
      );
    }
  }
}

const SVG_TAGS =
  "A Circle ClipPath Defs Ellipse ForeignObject G Image Line Path Polygon Polyline Rect Text TSpan Use";

/** jsdom makes these as plain `SVGElement`s. Routers ask of every link whether it is an `SVGAElement`. */
function addSvgClasses(window: DomWindow): void {
  const { SVGElement } = window;
  for (const tag of SVG_TAGS.split(" ")) {
    class Tagged extends SVGElement {
      static override [Symbol.hasInstance](value: unknown): boolean {
        return value instanceof SVGElement && value.localName.toLowerCase() === tag.toLowerCase();
      }
    }
    defineIfMissing(window, { [`SVG${tag}Element`]: Tagged });
  }
  for (const name of ["href", "target"]) {
    defineGetterIfMissing(SVGElement.prototype, name, function (this: Element) {
      const baseVal = this.getAttribute(name) ?? this.getAttribute(`xlink:${name}`) ?? "";
      return this.localName === "a" ? { baseVal, animVal: baseVal } : undefined;
    });
  }
}

export function installPolyfills({ window, report }: Scope): void {
  const { document, Promise } = window;
  reflectAttributes(window);
  addSvgClasses(window);
  // Playwright makes every page believe that it has the focus.
  defineAll(document, { hasFocus: () => true });
  defineGetterIfMissing(document, "scrollingElement", () => document.documentElement);
  defineIfMissing(window.HTMLImageElement.prototype, { decode: () => Promise.resolve() });
  defineIfMissing(window.CSS, {
    supports: (...parts: string[]) => !NOT_CHROMIUM.test(parts.join(":")),
  });
  defineAll(window, { reportError: (error: unknown) => report(error) });
  const post = window.postMessage.bind(window) as (...args: unknown[]) => void;
  defineAll(window, {
    postMessage(value: unknown, ...rest: unknown[]) {
      // What is transferred cannot be copied.
      post(rest.length > 1 || typeof rest[0] === "object" ? value : clone(value), ...rest);
    },
  });
  const fonts = new window.EventTarget();
  defineAll(fonts, {
    status: "loaded",
    ready: Promise.resolve(fonts),
    check: () => true,
    load: () => Promise.resolve([]),
  });
  defineIfMissing(document, { fonts });
}
