/** Makes a window of either DOM library ready for a page. */

import type { DomWindow } from "../base/patch";
import { useStyleSource, withLonghands, type StyleSource } from "../css/computed-style";
import { watchPositioned } from "../css/overlays";
import { installFileChoosers } from "../dom/file-input";
import { isFromHappyDom, happyDom } from "../dom/happy-dom/adapter";
import { jsdom } from "../dom/jsdom";
import { useOwnCascade } from "../dom/style-sheets";
import { completeWindow } from "../dom/window";
import { activeDriver } from "./active-page";
import { installDialogs } from "./dialogs";
import { keepClasses } from "./injected-script";

const prepared = new WeakSet<Document>();

/** Call it for each new window, before the app loads. Further calls do nothing. */
export function prepareWindow(domWindow: object): void {
  const window = domWindow as DomWindow;
  if (prepared.has(window.document)) return;
  prepared.add(window.document);
  completeWindow(window, isFromHappyDom(window.document) ? happyDom : jsdom);
  useOwnCascade(window);
  keepClasses(window);
  installDialogs(window);
  installFileChoosers(window, (input) => activeDriver()?.openFileChooser(input));
}

/** Takes declared styles from the glue's cascade instead of ours. */
export function setStyleSource(window: object, source: StyleSource): void {
  prepareWindow(window);
  watchPositioned((window as DomWindow).document, undefined);
  useStyleSource((window as DomWindow).document, withLonghands(source));
}
