/** The little that differs between happy-dom and jsdom. Neither loads, runs or navigates by itself here. */

import type { Context } from "node:vm";

import { parse, serialize } from "parse5";

import { jsdomInternals, type JsdomInternals } from "../../page/internals";
import { withCompileCache } from "../compile-cache";
import { correctHandlers } from "./handlers";

export type PageWindow = Window & typeof globalThis;

export interface Emulated {
  window: PageWindow;
  vm: Context;
  /** Has each script element that the page connects reported. */
  onScript(listener: (script: Element) => void): void;
  /** Whether a reported script came from `innerHTML`, and so must not run. */
  isInert(script: Element): boolean;
  /** Changes the address and nothing else. */
  setURL(url: string): void;
  close(): Promise<void>;
}

export interface DocumentOptions {
  url: string;
  html: string;
  /** Called when the page assigns to `location`. */
  navigate(url: string, replace: boolean): void;
  reload(): void;
}

export type Emulator = (options: DocumentOptions) => Emulated;

const URL_PARTS = ["protocol", "host", "hostname", "port", "pathname", "search", "hash"] as const;

export function define(target: object, members: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(members)) {
    Object.defineProperty(target, name, { value, configurable: true, writable: true });
  }
}

// The libraries' classes serve all their windows, so a script has to look its page up.
const scriptListeners = new WeakMap<object, (script: Element) => void>();
const adapted = new WeakSet<object>();

function reportScript(script: Element): void {
  scriptListeners.get(script.ownerDocument)?.(script);
}

/** happy-dom reads a document's address from this object, so it follows. Its own `setURL` would send events. */
function redirectLocation(
  location: Location,
  address: URL,
  { navigate, reload }: DocumentOptions,
): void {
  const assign = (url: string | URL): void => navigate(String(url), false);
  const replace = (url: string | URL): void => navigate(String(url), true);
  define(location, { assign, replace, reload, toString: () => address.href });
  Object.defineProperty(location, "href", {
    get: () => address.href,
    set: assign,
    enumerable: true,
  });
  Object.defineProperty(location, "origin", { get: () => address.origin, enumerable: true });
  for (const part of URL_PARTS) {
    const set = (value: string): void => {
      const url = Object.assign(new URL(address), {
        [part]: part === "hash" ? value || "#" : value,
      });
      if (part !== "hash" || url.hash !== address.hash) assign(url);
    };
    Object.defineProperty(location, part, { get: () => address[part], set, enumerable: true });
  }
}

const loaded = new Map<string, Promise<unknown>>();

/** Imports a package that only some projects have, out of sight of their type checker. */
export function load<T>(name: string): Promise<T> {
  const library = loaded.get(name) ?? withCompileCache(() => import(/* @vite-ignore */ name));
  loaded.set(name, library);
  return library as Promise<T>;
}

interface HappyWindow {
  happyDOM: { close(): Promise<void> };
}

interface HappyDom extends Record<string, unknown> {
  Window: new (options: object) => PageWindow & HappyWindow;
  PropertySymbol: Record<string, symbol>;
}

/** Takes scripts, links and handlers out of happy-dom's hands. */
function adaptHappyDom(library: HappyDom): void {
  const { Element, HTMLElement, HTMLLinkElement, HTMLScriptElement } =
    library as unknown as PageWindow;
  const key = (name: string): symbol => library.PropertySymbol[name] ?? Symbol(name);
  const [connected, attributeSet] = [key("connectedToDocument"), key("onSetAttribute")];
  const plain = (name: symbol) =>
    function (this: Element, ...args: unknown[]): void {
      Reflect.get(HTMLElement.prototype, name).apply(this, args);
      if (name === connected && this.localName === "script") reportScript(this);
    };
  for (const { prototype } of [HTMLLinkElement, HTMLScriptElement]) {
    for (const name of [connected, attributeSet]) Reflect.set(prototype, name, plain(name));
  }
  const prototypes = Object.values(library).map(
    (each) => (each as { prototype?: object }).prototype,
  );
  for (const prototype of new Set(prototypes)) {
    if (prototype === Element.prototype || prototype instanceof Element) correctHandlers(prototype);
  }
}

async function happyDom(): Promise<Emulator> {
  const library = await load<HappyDom>("happy-dom");
  if (!adapted.has(library.Window)) adaptHappyDom(library);
  adapted.add(library.Window);
  const refuse = (): never => {
    throw new Error("A migrated test has no network");
  };
  const settings = {
    disableJavaScriptEvaluation: true,
    disableJavaScriptFileLoading: true,
    disableCSSFileLoading: true,
    handleDisabledFileLoadingAsSuccess: true,
    navigation: {
      disableMainFrameNavigation: true,
      disableChildPageNavigation: true,
      disableFallbackToSetURL: true,
    },
    fetch: { interceptor: { beforeAsyncRequest: refuse, beforeSyncRequest: refuse } },
  };
  return (options) => {
    const window = new library.Window({ url: options.url, settings });
    const { location, happyDOM } = window;
    // happy-dom's own parser does not put in the tags that a page may leave out.
    window.document.write(serialize(parse(options.html)));
    // In a browser these attributes of the body set the window's handlers.
    for (const name of ["onload", "onpageshow", "onunload", "onbeforeunload", "onhashchange"]) {
      const source = window.document.body?.getAttribute(name);
      if (source)
        Reflect.set(window, name, (event: Event) =>
          new window.Function("event", source).call(window, event),
        );
    }
    const address = new URL(options.url);
    redirectLocation(location, address, options);
    Object.defineProperty(window, "location", {
      get: () => location,
      set: location.assign,
      configurable: true,
    });
    return {
      window,
      vm: window,
      isInert(script) {
        const flag = (name: string): unknown =>
          Reflect.get(script, library.PropertySymbol[name] ?? "");
        return flag("disableEvaluation") === true || flag("evaluateScript") === false;
      },
      onScript: (listener) => void scriptListeners.set(window.document, listener),
      setURL: (url) => void (address.href = url),
      close: () => happyDOM.close(),
    };
  };
}

interface Jsdom {
  window: PageWindow;
  getInternalVMContext(): Context;
  reconfigure(settings: { url: string }): void;
}

const TOO_NEW = "This jsdom is too new; use happy-dom";

/** jsdom compiles `onclick` attributes only where it may run scripts, so it may, and its scripts are caught. */
function catchScripts(
  { document }: PageWindow,
  { implForWrapper, wrapperForImpl }: JsdomInternals,
): void {
  const prototype: object = Object.getPrototypeOf(implForWrapper(document.createElement("script")));
  const start = ["_prepare", "_eval"].find((name) => name in prototype);
  if (!start) throw new Error(TOO_NEW);
  define(prototype, {
    _canRunScript: () => false,
    [start](this: object) {
      reportScript(wrapperForImpl(this));
    },
  });
}

async function jsdom(): Promise<Emulator> {
  const library = await load<{
    JSDOM: new (html: string, options: object) => Jsdom;
    VirtualConsole: new () => object;
  }>("jsdom");
  const internals = jsdomInternals();
  return ({ url, html, navigate, reload }) => {
    const virtualConsole = new library.VirtualConsole();
    const dom = new library.JSDOM(html, {
      url,
      runScripts: "dangerously",
      beforeParse: (window: PageWindow) => catchScripts(window, internals),
      pretendToBeVisual: true,
      virtualConsole,
    });
    const { window } = dom;
    const close = window.close.bind(window);
    // jsdom's `location` cannot be redefined, so the object behind it is the only place to catch a navigation.
    const behind = internals.implForWrapper(window.location);
    if (!("_locationObjectNavigate" in behind)) throw new Error(TOO_NEW);
    const href = (record: object): string => Reflect.get(behind, "href", { _url: record });
    define(behind, {
      _locationObjectNavigate: (record: object, { replacement = false } = {}) =>
        navigate(href(record), replacement),
      reload,
    });
    const setURL = (next: string): void => dom.reconfigure({ url: next });
    return {
      window,
      vm: dom.getInternalVMContext(),
      isInert: () => false,
      onScript: (listener) => void scriptListeners.set(window.document, listener),
      setURL,
      close: async () => close(),
    };
  };
}

export function loadEmulator(name: "happy-dom" | "jsdom"): Promise<Emulator> {
  return name === "jsdom" ? jsdom() : happyDom();
}
