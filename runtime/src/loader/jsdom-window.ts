/** A jsdom window that loads, runs and navigates nothing by itself. */

import type { Context } from "node:vm";

import { defineAll, type DomWindow } from "../base/patch";
import { type JsdomInternals, useJsdomInternals } from "../dom/jsdom";
import type * as Library from "./jsdom";

export interface Emulated {
  window: DomWindow;
  vm: Context;
  /** Has each script element that the page connects reported. */
  onScript(listener: (script: Element) => void): void;
  /** Changes the address and nothing else. */
  setURL(url: string): void;
  close(): void;
}

export interface DocumentOptions {
  url: string;
  html: string;
  /** Called when the page assigns to `location`. */
  navigate(url: string, replace: boolean): void;
  reload(): void;
}

// jsdom's classes serve all its windows, so a script has to look its page up.
const scriptListeners = new WeakMap<object, (script: Element) => void>();

/** jsdom compiles `onclick` attributes only where it may run scripts, so it may, and its scripts are caught. */
function catchScripts(
  { document }: DomWindow,
  { implForWrapper, wrapperForImpl }: JsdomInternals,
): void {
  defineAll(Object.getPrototypeOf(implForWrapper(document.createElement("script"))), {
    _canRunScript: () => false,
    _eval(this: object) {
      const script = wrapperForImpl(this);
      scriptListeners.get(script.ownerDocument)?.(script);
    },
  });
}

/** A file of its own in the build, which a worker that opens no page never reads. */
export function loadLibrary(): typeof Library {
  const library: typeof Library = require("./jsdom.cjs");
  useJsdomInternals(library.internals);
  return library;
}

export function emulate({ url, html, navigate, reload }: DocumentOptions): Emulated {
  const { JSDOM, VirtualConsole, internals } = loadLibrary();
  const dom = new JSDOM(html, {
    url,
    runScripts: "dangerously",
    beforeParse: (window) => catchScripts(window as unknown as DomWindow, internals),
    pretendToBeVisual: true,
    virtualConsole: new VirtualConsole(),
  });
  const window = dom.window as unknown as DomWindow;
  // jsdom's `location` cannot be redefined, so the object behind it is the only place to catch a navigation.
  const behind = internals.implForWrapper(window.location);
  const href = (record: object): string => Reflect.get(behind, "href", { _url: record });
  defineAll(behind, {
    _locationObjectNavigate: (record: object, { replacement = false } = {}) =>
      navigate(href(record), replacement),
    reload,
  });
  return {
    window,
    vm: dom.getInternalVMContext(),
    onScript: (listener) => void scriptListeners.set(window.document, listener),
    setURL: (next) => dom.reconfigure({ url: next }),
    close: window.close.bind(window),
  };
}
