/** `page`, over whatever window the globals point at. The host provides navigation and the network. */

import { unsupported } from "../base/errors";
import { resetPointer } from "../dom/pointer";
import { setActiveDriver } from "./active-page";
import { Driver, type PageOptions, type Timeout } from "./driver";
import type { Listener } from "./emitter";
import { Frame, createFrame } from "./frame";
import { guarded } from "./unsupported-members";
import { elementHandle } from "./handles";
import type { Host } from "./host";
import { setInputFiles, type InputFiles } from "./input-files";
import type { Keyboard } from "./keyboard";
import type { Locator } from "./locator";
import type { Handler } from "./locator-handlers";
import { driverOf } from "./query";
import { tracer } from "./tracing";
import { prepareWindow } from "./window";

type Subscribe = (event: string, listener: Listener) => Page;

export function createPage(host: Host = {}, options: PageOptions = {}): Page {
  const driver = new Driver(host, options);
  const hostMembers = {};
  const own = Object.assign(
    new Page(driver),
    driver.events.members(() => page),
  );
  const page: Page = guarded("page", own, hostMembers);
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
    element: () => elementHandle(driver, input),
    isMultiple: () => input.multiple,
    page: () => driver.page,
    setFiles: (files: InputFiles) => driver.act(() => setInputFiles(input, files)),
  });
}

function browserContext(page: Page): object {
  const { driver } = page;
  const members = {
    pages: () => [page],
    setDefaultTimeout(actionTimeout: number) {
      driver.options = { ...driver.options, actionTimeout };
    },
    async grantPermissions(permissions: string[]) {
      // Clipboard access is always granted.
      const other = permissions.find((permission) => !permission.startsWith("clipboard-"));
      if (other) unsupported(`The permission "${other}"`);
    },
  };
  return guarded("context", members, driver.host.contextMembers?.(page));
}

export class Page extends Frame {
  /** Playwright's matchers recognise a page by one of these two names. */
  static override readonly name = "Page";
  readonly _apiName = "Page";
  declare on: Subscribe;
  declare once: Subscribe;
  declare off: Subscribe;
  declare addListener: Subscribe;
  declare removeListener: Subscribe;
  private ownContext: object | undefined = undefined;

  /** Keys go to the frame that was last acted on, for as long as it is shown. */
  get keyboard(): Keyboard {
    const element = this.driver.state.focused?.deref();
    const isShown = element?.ownerDocument.defaultView?.frameElement?.isConnected;
    return ((isShown && driverOf(element)) || this.driver).keyboard;
  }

  context(): object {
    return (this.ownContext ??= browserContext(this));
  }

  mainFrame(): Frame {
    return this.driver.frame ?? createFrame(this.driver);
  }

  viewportSize(): PageOptions["viewport"] {
    return this.driver.options.viewport ?? { width: window.innerWidth, height: window.innerHeight };
  }

  waitForEvent(
    event: string,
    how: Listener | (Timeout & { predicate?: Listener }) = {},
  ): Promise<unknown> {
    const { predicate, ...options } = typeof how === "function" ? { predicate: how } : how;
    if ("signal" in options) unsupported('The option "signal" of page.waitForEvent');
    return this.driver.events.next(event, predicate, this.driver.timeout(options));
  }

  /** For the host, to send the events that it declares. */
  emit(event: string, value?: unknown): boolean {
    tracer?.event(event, value);
    return this.driver.events.emit(event, value);
  }

  async addLocatorHandler(
    locator: Locator,
    handle: Handler["handle"],
    { times = Infinity, noWaitAfter }: Partial<Handler> = {},
  ): Promise<void> {
    if (locator.driver !== this.driver)
      throw new Error("Locator must belong to the main frame of this page");
    if (times) this.driver.handlers.all.add({ locator, handle, times, noWaitAfter });
  }

  async removeLocatorHandler({ selector }: Locator): Promise<void> {
    const { all } = this.driver.handlers;
    for (const handler of all) if (handler.locator.selector === selector) all.delete(handler);
  }

  setDefaultTimeout(timeout: number): void {
    this.driver.defaults.timeout = timeout;
  }

  setDefaultNavigationTimeout(timeout: number): void {
    this.driver.defaults.navigationTimeout = timeout;
  }

  async bringToFront(): Promise<void> {}

  async hideHighlight(): Promise<void> {}

  async close(): Promise<void> {
    this.driver.close();
  }

  isClosed(): boolean {
    return this.driver.isClosed();
  }
}
