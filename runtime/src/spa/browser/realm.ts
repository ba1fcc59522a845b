/** The border between a page and the process that runs the tests. */

import { setFlagsFromString } from "node:v8";

import type { PageWindow } from "./emulator";
import { freeClosedPages } from "./memory";
import type { Scope } from "./scope";

export const APP_FILE = "migrate-app.js";

// What the page runtime and its selector engine read from the global scope.
const DOM_GLOBALS =
  `window document getComputedStyle Document Element HTMLElement HTMLFormElement HTMLIFrameElement
  HTMLInputElement HTMLSelectElement HTMLSlotElement HTMLTextAreaElement MutationObserver Node NodeFilter ShadowRoot
  SVGElement Text XPathResult`.split(/\s+/);
// happy-dom's windows share these, so one page's patches would reach the next.
const PATCHED =
  `EventTarget Node Element HTMLElement SVGElement Document HTMLDocument Navigator Clipboard Range
  XMLHttpRequest HTMLAnchorElement HTMLCanvasElement HTMLDialogElement HTMLFormElement HTMLIFrameElement
  HTMLImageElement HTMLInputElement HTMLMediaElement HTMLTextAreaElement Response Blob`.split(
    /\s+/,
  );

export const APP_FRAME = /^ +at .*(migrate-app\.js|\b(https?|blob|webpack[\w-]*):).*$/m;

let active: PageWindow | undefined;
const open = new Set<Scope>();
let isPrepared = false;

function exposeGlobals(): void {
  for (const name of DOM_GLOBALS) {
    const get = (): unknown => active && Reflect.get(active, name);
    Object.defineProperty(globalThis, name, { get, configurable: true });
  }
}

/** Sends the app's uncaught errors to `pageerror`. Those of the test itself still reach vitest. */
function divertErrors(): void {
  const emit = process.emit.bind(process) as (event: string, ...args: unknown[]) => boolean;
  const diverted = (event: string, ...args: unknown[]): boolean => {
    if (event !== "unhandledRejection" && event !== "uncaughtException")
      return emit(event, ...args);
    const [error, promise] = args;
    const isPagePromise = typeof promise === "object" && !(promise instanceof Promise);
    if (!isPagePromise && !APP_FRAME.test((error as Error | undefined)?.stack ?? ""))
      return emit(event, ...args);
    const isMaker = ({ window }: Scope): boolean =>
      window.Promise.prototype.isPrototypeOf(promise as object);
    const scope = [...open].find(isMaker) ?? [...open].find(({ window }) => window === active);
    scope?.report(error, event === "unhandledRejection");
    return true;
  };
  process.emit = diverted as typeof process.emit;
}

export function addRealm(scope: Scope): void {
  if (!isPrepared) {
    isPrepared = true;
    // Code in this cache keeps its first page alive, and an `import()` in it would go there.
    setFlagsFromString("--no-compilation-cache");
    exposeGlobals();
    divertErrors();
  }
  freeClosedPages();
  open.add(scope);
  scope.closed.addEventListener("abort", () => {
    open.delete(scope);
    if (active === scope.window) active = undefined;
  });
}

/**
 * Points the DOM globals, which the page runtime reads, at a window. Returns a function that gives them
 * back, so that a page that loads in the background does not take them from the one that the test is using.
 */
export function activate(window: PageWindow): () => void {
  const before = active;
  active = window;
  return () => void (active = before ?? window);
}

/** Returns a function that undoes whatever is done to the shared prototypes from now on. */
export function rememberPrototypes(window: PageWindow): () => void {
  const saved = PATCHED.flatMap((name) => Reflect.get(window, name)?.prototype ?? []).map(
    (prototype: object) => [prototype, Object.getOwnPropertyDescriptors(prototype)] as const,
  );
  return () => {
    for (const [prototype, descriptors] of saved) {
      for (const [name, now] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
        const before = Object.hasOwn(descriptors, name) ? descriptors[name] : undefined;
        if (!before) Reflect.deleteProperty(prototype, name);
        else if (before.value !== now.value || before.get !== now.get)
          Object.defineProperty(prototype, name, before);
      }
    }
  };
}
