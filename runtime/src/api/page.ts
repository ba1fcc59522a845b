/** `page`, over whatever window the globals point at. Navigation and the network are the host's. */

import { unsupported } from "../base/errors";
import { resetPointer } from "../dom/pointer";
import { setActiveDriver } from "./active-page";
import { Driver, NotYet, type PageOptions, type Timeout } from "./driver";
import type { Listener } from "./emitter";
import { evaluate, type PageFunction } from "./evaluate";
import { Finder, type FilterOptions } from "./finder";
import { guarded } from "./guard";
import type { Host } from "./host";
import { setInputFiles, type InputFiles } from "./input-files";
import type { Keyboard } from "./keyboard";
import { createLocator, type Locator, type WaitOptions } from "./locator";
import { elementMembers } from "./surface";
import { tracer } from "./tracing";
import { urlMatches, type UrlPattern } from "./urls";
import { pause, untilTestEnds } from "./waiting";
import { prepareWindow } from "./window";

export function createPage(host: Host = {}, options: PageOptions = {}): Page {
  const driver = new Driver(host, options);
  const hostMembers = {};
  const page = guarded("page", new Page(driver), hostMembers);
  driver.page = page;
  driver.openFileChooser = (input) => page.emit("filechooser", fileChooser(driver, input));
  Object.defineProperties(
    hostMembers,
    Object.getOwnPropertyDescriptors(host.pageMembers?.(page) ?? {}),
  );
  if (globalThis.window?.document) prepareWindow(window);
  resetPointer();
  setActiveDriver(driver);
  return page;
}

function fileChooser(driver: Driver, input: HTMLInputElement): object {
  return guarded("fileChooser", {
    element: () => createLocator(driver, "input[type=file]", input),
    isMultiple: () => input.multiple,
    page: () => driver.page,
    setFiles: (files: InputFiles) => driver.act(() => setInputFiles(input, files)),
  });
}

function browserContext(page: Page): object {
  const members = {
    pages: () => [page],
    setDefaultTimeout: (timeout: number) => page.setDefaultTimeout(timeout),
    async grantPermissions(permissions: string[]) {
      // The clipboard is always open here.
      const other = permissions.find((permission) => !permission.startsWith("clipboard-"));
      if (other) unsupported(`The permission "${other}"`);
    },
  };
  return guarded("context", members, page.driver.host.contextMembers?.(page));
}

export class Page extends Finder {
  private ownContext: object | undefined = undefined;

  get keyboard(): Keyboard {
    return this.driver.keyboard;
  }

  context(): object {
    return (this.ownContext ??= browserContext(this));
  }

  locator(selector: string, options?: FilterOptions): Locator {
    const locator = createLocator(this.driver, selector);
    return options ? locator.filter(options) : locator;
  }

  url(): string {
    return this.driver.host.url?.() ?? window.location.href;
  }

  async title(): Promise<string> {
    await this.driver.ready();
    return document.title;
  }

  async content(): Promise<string> {
    await this.driver.ready();
    const doctype = document.doctype ? `<!DOCTYPE ${document.doctype.name}>` : "";
    return doctype + document.documentElement.outerHTML;
  }

  viewportSize(): PageOptions["viewport"] {
    return this.driver.options.viewport ?? { width: window.innerWidth, height: window.innerHeight };
  }

  evaluate(code: PageFunction, arg?: unknown): Promise<unknown> {
    return this.driver.act(() => evaluate(this.driver.host, code, arg));
  }

  async $(selector: string): Promise<Locator | null> {
    return (await this.$$(selector))[0] ?? null;
  }

  async $$(selector: string): Promise<Locator[]> {
    await this.driver.ready();
    const elements = this.locator(selector).elements();
    return elements.map((element) => createLocator(this.driver, selector, element));
  }

  async $eval(selector: string, code: PageFunction, arg?: unknown): Promise<unknown> {
    const handle = await this.$(selector);
    if (!handle) throw new Error(`Failed to find element matching selector "${selector}"`);
    return handle.evaluate(code, arg);
  }

  $$eval(selector: string, code: PageFunction, arg?: unknown): Promise<unknown> {
    return this.locator(selector).evaluateAll(code, arg);
  }

  async waitForTimeout(milliseconds: number): Promise<void> {
    await untilTestEnds(pause(this.driver.host, milliseconds));
    await this.driver.ready();
  }

  /** The host's navigation finishes loading before it returns, so this only lets the app settle. */
  waitForLoadState(): Promise<void> {
    return this.driver.ready();
  }

  async waitForSelector(
    selector: string,
    { strict, ...options }: WaitOptions & { strict?: boolean } = {},
  ): Promise<Locator | null> {
    const locator = strict ? this.locator(selector) : this.locator(selector).first();
    await locator.waitFor(options);
    const [element] = options.state === "hidden" ? [] : locator.elements();
    return element ? createLocator(this.driver, selector, element) : null;
  }

  async waitForFunction(code: PageFunction, arg?: unknown, options: Timeout = {}): Promise<object> {
    const value = await this.driver.waitFor(
      "page.waitForFunction",
      "a function",
      options,
      async () => {
        return (await evaluate(this.driver.host, code, arg)) || new NotYet("its result is falsy");
      },
    );
    return guarded("jsHandle", { jsonValue: async () => value, dispose: async () => {} });
  }

  async waitForURL(pattern: UrlPattern, options: Timeout = {}): Promise<void> {
    const { baseURL, navigationTimeout } = this.driver.options;
    const timeout = options.timeout ?? (navigationTimeout || undefined);
    await this.driver.waitFor("page.waitForURL", `the URL ${String(pattern)}`, { timeout }, () => {
      return urlMatches(baseURL, this.url(), pattern) || new NotYet(`the page is at ${this.url()}`);
    });
  }

  waitForEvent(
    event: string,
    how: Listener | (Timeout & { predicate?: Listener }) = {},
  ): Promise<unknown> {
    const { predicate, timeout } =
      typeof how === "function" ? { predicate: how, timeout: undefined } : how;
    return this.driver.events.next(
      event,
      predicate,
      timeout ?? this.driver.options.actionTimeout ?? 0,
    );
  }

  on(event: string, listener: Listener): this {
    this.driver.events.add(event, listener);
    return this;
  }

  once(event: string, listener: Listener): this {
    this.driver.events.add(event, listener, true);
    return this;
  }

  off(event: string, listener: Listener): this {
    this.driver.events.remove(event, listener);
    return this;
  }

  addListener(event: string, listener: Listener): this {
    return this.on(event, listener);
  }

  removeListener(event: string, listener: Listener): this {
    return this.off(event, listener);
  }

  /** For the host, to send the events that it declares. */
  emit(event: string, value?: unknown): boolean {
    tracer?.event(event, value);
    return this.driver.events.emit(event, value);
  }

  setDefaultTimeout(timeout: number): void {
    this.driver.options.actionTimeout = timeout;
  }

  setDefaultNavigationTimeout(timeout: number): void {
    this.driver.options.navigationTimeout = timeout;
  }

  async bringToFront(): Promise<void> {}

  async close(): Promise<void> {
    this.driver.close();
  }

  isClosed(): boolean {
    return this.driver.isClosed();
  }
}

// page.click(selector) and its like act on the first match, unless told to be strict.
for (const [name, { optionsAt = 0 }] of Object.entries(elementMembers)) {
  Reflect.set(Page.prototype, name, function (this: Page, selector: string, ...args: unknown[]) {
    const { strict, ...options } = (args[optionsAt] ?? {}) as { strict?: boolean };
    args[optionsAt] = options;
    const locator = strict ? this.locator(selector) : this.locator(selector).first();
    return Reflect.apply(Reflect.get(locator, name), locator, args);
  });
}
