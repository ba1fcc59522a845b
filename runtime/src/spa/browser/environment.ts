/** What a page learns about its browser: user agent, language, connection, and APIs that it may assume. */

import type { Context } from "../context";
import { define, type PageWindow } from "./emulator";
import { installSizes } from "./sizes";

export const USER_AGENT =
  "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";
const INTL_CLASSES =
  "Collator DateTimeFormat ListFormat NumberFormat PluralRules RelativeTimeFormat".split(" ");

/** Node takes its default locale from the machine; Playwright sets it. */
function setDefaultLocale(window: PageWindow, locale: string): void {
  if (locale === new Intl.NumberFormat().resolvedOptions().locale) return;
  const withLocale = (owner: object, name: string, position = 0): void => {
    const fill = (args: unknown[]): unknown[] =>
      Object.assign([...args], { [position]: args[position] ?? locale });
    const proxy = new Proxy(Reflect.get(owner, name), {
      apply: (target, self, args) => Reflect.apply(target, self, fill(args)),
      construct: (target, args) => Reflect.construct(target, fill(args)),
    });
    define(owner, { [name]: proxy });
  };
  for (const name of INTL_CLASSES) withLocale(window.Intl, name);
  for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"])
    withLocale(window.Date.prototype, name);
  withLocale(window.Number.prototype, "toLocaleString");
  withLocale(window.String.prototype, "localeCompare", 1);
}

/** With no layout, nothing ever scrolls into view. */
class IdleObserver {
  observe(): void {}
  unobserve(): void {}
  disconnect(): void {}
  takeRecords(): never[] {
    return [];
  }
}

/** Chromium has this and Node 20 does not. */
function withResolvers(this: PromiseConstructor): object {
  const resolvers = {};
  const promise = new this((resolve, reject) => void Object.assign(resolvers, { resolve, reject }));
  return { promise, ...resolvers };
}

/** Nothing animates here. A library that finds these signs of support would wait for an end that never comes. */
function hideAnimations(window: PageWindow): void {
  const { Element, HTMLElement } = window;
  for (const name of ["AnimationEvent", "TransitionEvent"]) Reflect.deleteProperty(window, name);
  // It stays for code that calls it without looking.
  if (!Object.hasOwn(Element.prototype, "animate")) return;
  define(HTMLElement.prototype, { animate: Element.prototype.animate });
  Reflect.deleteProperty(Element.prototype, "animate");
}

export function installEnvironment(window: PageWindow, context: Context): void {
  const { locale = "en-US", userAgent = USER_AGENT, hasTouch } = context.options;
  define(window.navigator, {
    userAgent,
    language: locale,
    languages: [locale],
    webdriver: true,
    maxTouchPoints: hasTouch ? 1 : 0,
  });
  Object.defineProperty(window.navigator, "onLine", {
    get: () => !context.isOffline,
    configurable: true,
  });
  setDefaultLocale(window, locale);
  installSizes(window);
  hideAnimations(window);
  if (!("withResolvers" in window.Promise)) define(window.Promise, { withResolvers });
  const nothing = (): void => {};
  define(window, {
    IntersectionObserver: IdleObserver,
    print: nothing,
    close: nothing,
  });
  define(window, {
    scroll: nothing,
    scrollTo: nothing,
    scrollBy: nothing,
    ...context.indexedDB(window.location.origin),
  });
}
