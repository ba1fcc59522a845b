/** What a page learns about its browser: user agent, language and connection. */

import { networkInterfaces } from "node:os";

import { defineAll, type DomWindow } from "../base/patch";
import { installLayout } from "../layout/measuring";
import type { ContextState } from "./context-state";

export const USER_AGENT =
  "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";
const PLATFORMS: Record<string, string> = { darwin: "MacIntel", win32: "Win32" };
const TOUCH_HANDLERS = ["ontouchstart", "ontouchend", "ontouchmove", "ontouchcancel"];

/** Pages detect a touch screen by these properties. */
function showTouch(window: DomWindow, hasTouch = false): void {
  for (const owner of [window, window.Document.prototype, window.HTMLElement.prototype])
    for (const name of TOUCH_HANDLERS) {
      if (hasTouch && !(name in owner)) defineAll(owner, { [name]: null });
      if (!hasTouch) Reflect.deleteProperty(owner, name);
    }
}

let isConnected: boolean | undefined;

/** On a machine that has only loopback, Chromium says that it is offline. */
const hasNetwork = (): boolean =>
  Object.values(networkInterfaces()).some((list) => list?.some(({ internal }) => !internal));

export function installEnvironment(window: DomWindow, profile: ContextState): void {
  const { locale = "en-US", userAgent = USER_AGENT, hasTouch } = profile.options;
  defineAll(window.navigator, {
    userAgent,
    appVersion: userAgent.replace("Mozilla/", ""),
    language: locale,
    languages: [locale],
    platform: PLATFORMS[process.platform] ?? "Linux x86_64",
    vendor: "Google Inc.",
    webdriver: true,
    maxTouchPoints: hasTouch ? 1 : 0,
  });
  Object.defineProperty(window.navigator, "onLine", {
    get: () => !profile.isOffline && (isConnected ??= hasNetwork()),
    configurable: true,
  });
  installLayout(window);
  showTouch(window, hasTouch);
  defineAll(window, { print() {}, ...profile.indexedDB(window.location.origin) });
}
