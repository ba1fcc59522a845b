/** A jsdom window that loads, runs and navigates nothing by itself. */

import type { Context } from "node:vm";

import { define, defineAll, type DomWindow } from "../base/patch";
import { useJsdomInternals } from "../dom/jsdom";
import type * as Library from "./jsdom";

export interface Emulated {
  window: DomWindow;
  vm: Context;
  /** Changes the address and nothing else. */
  setURL(url: string): void;
  /** Sets the `Function` constructor that compiles inline handlers such as `onclick`. */
  compileHandlersWith(constructor: unknown): void;
  close(): void;
}

export interface DocumentOptions {
  url: string;
  /** Called when the page assigns to `location`. */
  navigate(url: string, replace: boolean): void;
  reload(): void;
  /** Reports the error of a listener or another callback. */
  report(error: unknown): void;
  /** Whether an inline handler such as `onclick` may run. */
  allowsHandler(code: string): boolean;
}

let library: typeof Library | undefined;

/** jsdom is a separate file in the build, so a worker that opens no page never loads it. */
export function loadLibrary(): typeof Library {
  if (library) return library;
  library = require("./jsdom.cjs") as typeof Library;
  useJsdomInternals(library.internals);
  return library;
}

export function implOf(node: Node | Window): Library.Impl {
  return loadLibrary().internals.implForWrapper(node) as Library.Impl;
}

export function nodeOf(impl: Library.Impl): Element {
  return loadLibrary().internals.wrapperForImpl(impl);
}

function createDom(url: string): Library.JSDOM {
  const { JSDOM, VirtualConsole } = loadLibrary();
  const virtualConsole = new VirtualConsole();
  return new JSDOM("", { url, runScripts: "dangerously", pretendToBeVisual: true, virtualConsole });
}

let next: { url: string; dom: Library.JSDOM } | undefined;

/** Creates a document's window in advance, while waiting for the server's response. */
export function prepareWindowFor(url: string): void {
  if (next?.url !== url) next = { url, dom: createDom(url) };
}

/** The new window's document is empty, like `about:blank`. */
export function emulate({ url, navigate, reload, ...hooks }: DocumentOptions): Emulated {
  const { internals } = loadLibrary();
  const dom = next?.url === url ? next.dom : createDom(url);
  next = undefined;
  const window = dom.window as unknown as DomWindow;
  define(window, Symbol.for("hooks"), hooks);
  // jsdom's `location` cannot be redefined, so its impl is the only place to intercept a navigation.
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
    setURL(next) {
      dom.reconfigure({ url: next });
      implOf(window.document)._clearBaseURLCache!();
    },
    compileHandlersWith: (constructor) => void Object.assign(hooks, { Function: constructor }),
    close: window.close.bind(window),
  };
}
