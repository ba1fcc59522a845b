/** The little that differs between happy-dom and jsdom. Neither loads, runs or navigates by itself here. */

import { runInContext, type Context, type Script } from "node:vm";

export type PageWindow = Window & typeof globalThis;

export interface Emulated {
  window: PageWindow;
  run(script: Script | string): unknown;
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

function runner(context: Context): Emulated["run"] {
  return (script) =>
    typeof script === "string" ? runInContext(script, context) : script.runInContext(context);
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

/** Imports a package that only some projects have, out of sight of their type checker. */
export function load<T>(name: string): Promise<T> {
  return import(/* @vite-ignore */ name);
}

interface HappyWindow {
  happyDOM: { close(): Promise<void> };
}

async function happyDom(): Promise<Emulator> {
  const library = await load<{ Window: new (options: object) => PageWindow & HappyWindow }>(
    "happy-dom",
  );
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
    window.document.write(options.html);
    const address = new URL(options.url);
    redirectLocation(location, address, options);
    Object.defineProperty(window, "location", {
      get: () => location,
      set: location.assign,
      configurable: true,
    });
    return {
      window,
      run: runner(window),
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

async function jsdom(): Promise<Emulator> {
  const library = await load<{
    JSDOM: new (html: string, options: object) => Jsdom;
    VirtualConsole: new () => object;
  }>("jsdom");
  return ({ url, html, navigate, reload }) => {
    const virtualConsole = new library.VirtualConsole();
    const dom = new library.JSDOM(html, {
      url,
      runScripts: "outside-only",
      pretendToBeVisual: true,
      virtualConsole,
    });
    const { window } = dom;
    const close = window.close.bind(window);
    // jsdom's `location` cannot be redefined, so the object behind it is the only place to catch a navigation.
    const [symbol] = Object.getOwnPropertySymbols(window.location).filter(
      ({ description }) => description === "impl",
    );
    const behind: object | undefined = symbol && Reflect.get(window.location, symbol);
    if (!behind || !("_locationObjectNavigate" in behind))
      throw new Error("This jsdom is too new; use happy-dom");
    const serialize = (record: object): string => Reflect.get(behind, "href", { _url: record });
    define(behind, {
      _locationObjectNavigate: (record: object, { replacement = false } = {}) =>
        navigate(serialize(record), replacement),
      reload,
    });
    const setURL = (next: string): void => dom.reconfigure({ url: next });
    return { window, run: runner(dom.getInternalVMContext()), setURL, close: async () => close() };
  };
}

export function loadEmulator(name: "happy-dom" | "jsdom"): Promise<Emulator> {
  return name === "jsdom" ? jsdom() : happyDom();
}
