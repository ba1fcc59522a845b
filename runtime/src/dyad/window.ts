/** Creates a happy-dom window for each load of the renderer, and points the globals at it. */

import { GlobalWindow } from "happy-dom";
import { installStyleSheets, linkedCss } from "../dom/style-sheets";
import { prepareWindow } from "../vitest/index";
import { addBrowserBehaviour } from "./browser_behaviour";
import { appConsole } from "./diagnostics";
import { guardedFetch } from "./network";
import { watchGlobals } from "./renderer_stubs";
import { completeSelection } from "./selection";

export type DomWindow = Window & typeof globalThis;

/** The size that the packaged app gives its window. */
export const VIEWPORT = { width: 960, height: 700 };
export const HOME_URL = "http://localhost:5173/";
const FRAME_MS = 16;
/** What layout would do to the blocks in a resizable panel that has been closed. */
const COLLAPSED_PANEL = '[data-panel-size="0.0"] div { width: 0 !important }';

/** Node's own `fetch`, `URL`, `AbortController` and so on stay: the main process uses them. */
const NODE_GLOBALS = new Set(Object.getOwnPropertyNames(globalThis));
const SHARED = /^(?:[A-Z]|(?:window|document|location|history|getComputedStyle|getSelection)$)/;

function pointGlobalsAt(window: DomWindow): void {
  for (const name of Object.keys(window)) {
    if (SHARED.test(name) && !NODE_GLOBALS.has(name)) {
      Object.assign(globalThis, { [name]: Reflect.get(window, name) });
    }
  }
  Object.assign(globalThis, { window, document: window.document, location: window.location });
}

export function openWindow(url: string, css: string): DomWindow {
  const window = new GlobalWindow({
    url,
    ...VIEWPORT,
    console: appConsole("renderer"),
    settings: {
      disableJavaScriptFileLoading: true,
      disableCSSFileLoading: true,
      disableIframePageLoading: true,
      handleDisabledFileLoadingAsSuccess: true,
    },
  }) as unknown as DomWindow;
  Object.assign(window, {
    fetch: guardedFetch,
    // happy-dom runs animation frames without delay, so an animation would use a whole core.
    requestAnimationFrame: (draw: FrameRequestCallback) =>
      window.setTimeout(() => draw(window.performance.now()), FRAME_MS),
    cancelAnimationFrame: window.clearTimeout,
  });
  pointGlobalsAt(window);

  const { document } = window;
  document.head.innerHTML = '<title>Dyad</title><link rel="stylesheet">';
  document.body.innerHTML = '<div id="root"></div>';
  linkedCss.set(document.head.lastChild as Element, css + COLLAPSED_PANEL);
  prepareWindow(window);
  completeSelection(window);
  addBrowserBehaviour(window);
  watchGlobals(window);
  installStyleSheets(window, VIEWPORT);
  return window;
}

export function closeWindow(window: DomWindow): Promise<void> {
  return (window as unknown as GlobalWindow).happyDOM.close();
}
