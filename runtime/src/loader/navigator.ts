/** What a page learns about its browser: user agent, language, connection, and APIs that it may assume. */

import { defineAll, type DomWindow } from "../base/patch";
import { installLayout } from "../layout/measuring";
import type { Profile } from "./profile";

export const USER_AGENT =
  "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";
const PLATFORMS: Record<string, string> = { darwin: "MacIntel", win32: "Win32" };
const INTL_CLASSES =
  "Collator DateTimeFormat ListFormat NumberFormat PluralRules RelativeTimeFormat".split(" ");

/** Node takes its default locale from the machine; Playwright sets it. */
function setDefaultLocale(window: DomWindow, locale: string): void {
  if (locale === new Intl.NumberFormat().resolvedOptions().locale) return;
  const withLocale = (owner: object, name: string, position = 0): void => {
    const fill = (args: unknown[]): unknown[] =>
      Object.assign([...args], { [position]: args[position] ?? locale });
    const proxy = new Proxy(Reflect.get(owner, name), {
      apply: (target, self, args) => Reflect.apply(target, self, fill(args)),
      construct: (target, args) => Reflect.construct(target, fill(args)),
    });
    defineAll(owner, { [name]: proxy });
  };
  for (const name of INTL_CLASSES) withLocale(window.Intl, name);
  for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"])
    withLocale(window.Date.prototype, name);
  withLocale(window.Number.prototype, "toLocaleString");
  withLocale(window.String.prototype, "localeCompare", 1);
}

/** Chromium has this and Node 20 does not. */
function withResolvers(this: PromiseConstructor): object {
  const resolvers = {};
  const promise = new this((resolve, reject) => void Object.assign(resolvers, { resolve, reject }));
  return { promise, ...resolvers };
}

/** Pages take this property for the sign of a touch screen. */
function showTouch(window: DomWindow, hasTouch = false): void {
  for (const owner of [window, window.Document.prototype, window.HTMLElement.prototype]) {
    if (hasTouch && !("ontouchstart" in owner)) defineAll(owner, { ontouchstart: null });
    if (!hasTouch) Reflect.deleteProperty(owner, "ontouchstart");
  }
}

export function installEnvironment(window: DomWindow, profile: Profile): void {
  const { locale = "en-US", userAgent = USER_AGENT, hasTouch } = profile.options;
  defineAll(window.navigator, {
    userAgent,
    language: locale,
    languages: [locale],
    platform: PLATFORMS[process.platform] ?? "Linux x86_64",
    vendor: "Google Inc.",
    webdriver: true,
    maxTouchPoints: hasTouch ? 1 : 0,
  });
  Object.defineProperty(window.navigator, "onLine", {
    get: () => !profile.isOffline,
    configurable: true,
  });
  setDefaultLocale(window, locale);
  installLayout(window);
  for (const name of ["width", "availWidth"])
    Object.defineProperty(window.screen, name, { get: () => window.innerWidth });
  for (const name of ["height", "availHeight"])
    Object.defineProperty(window.screen, name, { get: () => window.innerHeight });
  showTouch(window, hasTouch);
  if (!("withResolvers" in window.Promise)) defineAll(window.Promise, { withResolvers });
  const nothing = (): void => {};
  defineAll(window, {
    print: nothing,
    close: nothing,
    ...profile.indexedDB(window.location.origin),
  });
}
