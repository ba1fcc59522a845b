/** The border between a page and the process that runs the tests. */

import type { PageWindow } from "./emulator";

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

let active: PageWindow | undefined;
let report: ((error: unknown) => void) | undefined;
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
    if (!isPagePromise && !(error as Error | undefined)?.stack?.includes(APP_FILE))
      return emit(event, ...args);
    report?.(error);
    return true;
  };
  process.emit = diverted as typeof process.emit;
}

/** Points the DOM globals, which the page runtime reads, at a window. */
export function activate(window: PageWindow, onError: (error: unknown) => void): void {
  if (!isPrepared) {
    isPrepared = true;
    exposeGlobals();
    divertErrors();
  }
  [active, report] = [window, onError];
}

export function deactivate(window: PageWindow): void {
  if (active === window) [active, report] = [undefined, undefined];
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
