/** One Playwright page: the host that the page runtime runs on, and the members that it adds. */

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

import { TimeoutError, unsupported } from "../../base/errors";
import { now, within } from "../../base/timing";
import type { Device } from "../../css/media";
import { hasBackgroundWork } from "../../loader/background-work";
import { Navigation } from "../../loader/navigation";
import { FRAME } from "../../loader/timers";
import { type HeaderMap, lowerCased, type Exchange } from "../../network/messages";
import { Network } from "../../network/network";
import { checkOptions, guarded } from "../guard";
import type { Host } from "../host";
import { createPage, type Page } from "../page";
import { urlMatches, type UrlPattern } from "../urls";
import { prepareWindow } from "../window";
import { consoleMessage } from "./console-message";
import type { Context } from "./context";
import { download } from "./download";
import { requestOf, responseOf } from "./request-response";
import { Routes } from "./routes";

export type InitScript = string | ((arg: never) => unknown) | { path?: string; content?: string };

interface LoadOptions {
  timeout?: number;
  waitUntil?: string;
}

interface Tag {
  url?: string;
  path?: string;
  content?: string;
  type?: string;
}

interface Message {
  url(): string;
}

const EVENTS =
  "request response requestfinished requestfailed console pageerror load domcontentloaded download popup close".split(
    " ",
  );
const LOAD_POLL = 50;
const MAX_START_UP_TURNS = 500;

export async function initScriptSource(script: InitScript, arg?: unknown): Promise<string> {
  if (typeof script === "function") return `(${String(script)})(${JSON.stringify(arg)})`;
  if (typeof script === "string") return script;
  return script.content ?? readFile(script.path ?? "", "utf8");
}

export class Tab {
  readonly page: Page;
  readonly navigation: Navigation;
  private readonly context: Context;
  private readonly routes: Routes;
  private readonly network: Network;
  /** The page's share of the call that the test is making. */
  private call: Promise<unknown> = Promise.resolve();

  constructor(context: Context) {
    const emit = (event: string, value: unknown = this.page): boolean => {
      if (this.page.isClosed()) return false;
      context.emit(event, value);
      return this.page.emit(event, value);
    };
    const log = (type: string, values: unknown[]): boolean =>
      emit("console", consoleMessage(type, values));
    this.context = context;
    this.routes = new Routes(context.options.baseURL);
    this.network = new Network(context, this.routes, {
      emit: (event, exchange) =>
        emit(event, (event === "response" ? responseOf : requestOf)(exchange)),
      logError: (text) => log("error", [text]),
      afterCurrentCall: () => this.afterCurrentCall(),
    });
    this.navigation = new Navigation(context, this.network, {
      prepare: prepareWindow,
      emit,
      log,
      download: (...args) => emit("download", download(...args, context.owner.outputPath)),
      openTab() {
        const { navigation, page } = context.newTab();
        return { navigation, announce: () => [emit("popup", page), context.emit("page", page)] };
      },
      isClosed: () => !context.tabs.has(this),
      close: () => void this.close(),
    });
    const host: Host = {
      events: EVENTS,
      settle: () => (this.call = this.settle()),
      evaluate: (text) => this.navigation.document.scripts.code.run({ text }),
      url: () => this.navigation.url,
      pageMembers: () => this.members(),
    };
    this.page = createPage(host, context.options);
  }

  async close(): Promise<void> {
    if (!this.context.tabs.delete(this)) return;
    this.page.emit("close", this.page);
    this.page.driver.close();
    await this.navigation.close();
    this.network.abandon();
  }

  private async afterCurrentCall(): Promise<void> {
    // An action's events come before its last settle begins.
    await nextTurn();
    await nextTurn();
    await this.call.catch(() => {});
    await nextTurn();
  }

  /** Each call to the page takes one frame of the page's time, as a round trip to a browser would. */
  private async settle(): Promise<void> {
    const { context, navigation } = this;
    context.owner.used();
    await navigation.finished();
    await navigation.document.tasks.drain();
    await navigation.document.loadResources();
    if (!context.clock.isPaused) await context.clock.run(FRAME);
    await navigation.finished();
    await navigation.document.tasks.drain();
    await navigation.finished();
    navigation.document.activate();
  }

  private async waitForLoadState(
    state = "load",
    { timeout = this.context.options.navigationTimeout }: LoadOptions = {},
  ): Promise<void> {
    const deadline = timeout ? now() + timeout : Infinity;
    await this.page.driver.ready();
    const isLoaded = (): boolean =>
      this.navigation.document.window.document.readyState !== "interactive";
    while ((state === "networkidle" && !this.network.isIdle) || (state === "load" && !isLoaded())) {
      if (now() > deadline)
        throw new TimeoutError(`Timeout ${timeout}ms exceeded while waiting for "${state}"`);
      await sleep(LOAD_POLL);
      await this.page.driver.ready();
    }
  }

  private async go(
    name: string,
    options: LoadOptions = {},
    move: () => Promise<Exchange | null>,
  ): Promise<object | null> {
    checkOptions(`page.${name}`, options, ["timeout", "waitUntil"]);
    if (this.page.isClosed()) throw new Error("Target page, context or browser has been closed");
    this.context.owner.used();
    await this.navigation.finished();
    await this.network.catchUp(({ method }) => method !== "GET");
    const { waitUntil = "load", timeout = this.page.driver.options.navigationTimeout } = options;
    const arrived = move().then(async (exchange) => {
      if (waitUntil === "load") await this.navigation.document.loaded;
      // Many apps render only once their local database is open.
      for (let turn = 0; turn < MAX_START_UP_TURNS && hasBackgroundWork(); turn++) await nextTurn();
      await this.settle();
      return responseOf(exchange);
    });
    const response = await (this.call = within<object | null | undefined>(
      timeout ?? 0,
      arrived,
      undefined,
    ));
    if (response === undefined)
      throw new TimeoutError(`page.${name}: Timeout ${timeout}ms exceeded.`);
    if (options.waitUntil === "networkidle")
      await this.waitForLoadState(options.waitUntil, options);
    return response;
  }

  private waitForMessage(event: string) {
    return (
      pattern: UrlPattern | ((message: Message) => unknown),
      options: { timeout?: number } = {},
    ): Promise<unknown> => {
      checkOptions(`page.waitFor${event}`, options, ["timeout"]);
      const matches = (message: Message): unknown =>
        typeof pattern === "function"
          ? pattern(message as never)
          : urlMatches(this.context.options.baseURL, message.url(), pattern);
      return this.page.waitForEvent(event.toLowerCase(), { ...options, predicate: matches });
    };
  }

  private async emulate(changes: Partial<Device>): Promise<void> {
    Object.assign(this.navigation.device, changes);
    const { documentIfAny: document } = this.navigation;
    if (document) await this.page.driver.act(() => document.styles.emulate(changes));
  }

  /** `addStyleTag` and `addScriptTag`. */
  private async addTag(tag: "style" | "script", { url, path, content, type }: Tag): Promise<void> {
    const text = path ? await readFile(path, "utf8") : content;
    if (!url && text === undefined)
      throw new Error("Provide an object with a `url`, `path` or `content` property");
    await this.page.driver.ready();
    const { document } = this.navigation.document.window;
    const element = document.createElement(url && tag === "style" ? "link" : tag);
    const source = !url
      ? { textContent: text }
      : tag === "style"
        ? { rel: "stylesheet", href: url }
        : { src: url };
    Object.assign(element, source, type && { type });
    let hasFailed = false;
    element.addEventListener("error", () => (hasFailed = true));
    await this.page.driver.act(() => document.head.append(element));
    if (hasFailed) throw new Error(`Failed to load the ${tag} at ${url}`);
  }

  private members(): object {
    const { context, navigation, network } = this;
    const none = async (): Promise<never[]> => [];
    return {
      ...this.routes.members(),
      clock: context.clockApi,
      request: context.requestApi,
      context: () => context.api,
      close: () => this.close(),
      goto: (url: string, options?: LoadOptions) =>
        this.go("goto", options, () => navigation.open(context.resolve(url))),
      reload: (options?: LoadOptions) => this.go("reload", options, () => navigation.traverse(0)),
      goBack: (options?: LoadOptions) => this.go("goBack", options, () => navigation.traverse(-1)),
      goForward: (options?: LoadOptions) =>
        this.go("goForward", options, () => navigation.traverse(1)),
      setContent: async (html: string, options?: LoadOptions) =>
        void (await this.go("setContent", options, () => navigation.setContent(html))),
      waitForLoadState: (state?: string, options?: LoadOptions) =>
        this.waitForLoadState(state, options),
      waitForRequest: this.waitForMessage("Request"),
      waitForResponse: this.waitForMessage("Response"),
      addInitScript: async (script: InitScript, arg?: unknown) =>
        void navigation.initScripts.push(await initScriptSource(script, arg)),
      addStyleTag: (tag: Tag) => this.addTag("style", tag),
      addScriptTag: (tag: Tag) => this.addTag("script", tag),
      setExtraHTTPHeaders: async (headers: HeaderMap) =>
        void (network.extraHeaders = lowerCased(headers)),
      viewportSize: () => ({ width: navigation.device.width, height: navigation.device.height }),
      setViewportSize: ({ width, height }: Device) => this.emulate({ width, height }),
      emulateMedia: (features: Partial<Device>) => this.emulate(features),
      // Aids to a developer, which check nothing. Playwright's own `pause` does nothing without a window either.
      pause: async () => {},
      video: () => null,
      async screenshot({ path = "" } = {}) {
        // Whoever reads the file next would get an earlier run's picture.
        if (existsSync(path)) unsupported("Replacing a screenshot");
        return guarded("screenshot", {});
      },
      coverage: guarded("coverage", {
        startJSCoverage: none,
        stopJSCoverage: none,
        startCSSCoverage: none,
        stopCSSCoverage: none,
      }),
    };
  }
}
