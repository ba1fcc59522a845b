/** One Playwright page: its frames, its events, and the members that it adds to the base `Page`. */

import { wrapMethod } from "../../base/patch";
import { nextTask, within } from "../../base/timing";
import type { Device } from "../../css/media";
import { focusedElement } from "../../dom/focus";
import type { Embedder } from "../../loader/embedder";
import type { Navigation } from "../../loader/navigation";
import { fitViewport } from "../../loader/page-lifecycle";
import { askToLeave } from "../../loader/page-load";
import type { Size } from "../../loader/viewport";
import type { Exchange, HeaderMap } from "../../network/messages";
import { ask } from "../dialogs";
import { checkOptions, guarded } from "../unsupported-members";
import { createHandle } from "../handles";
import { createPage, type Page } from "../page";
import { tracer } from "../tracing";
import { urlMatches, type UrlPattern } from "../urls";
import { artifactMembers } from "./screenshots-coverage";
import { consoleMessage } from "./console-message";
import type { Context } from "./context";
import { download } from "./download";
import { CONTEXT_EVENTS, PAGE_EVENTS, Recent, waitForEvent, type WaitOptions } from "./events";
import { CLOSED, FrameHost } from "./frame-host";
import { type Bindings, scriptMembers } from "./init-scripts";
import { checkedHeaders, requestOf, responseOf } from "./request-response";
import { Routes } from "./routes";
import { webStorage } from "./storage-state";

/** The longest that a test's call delays responses to the page's scripts. */
const MAX_DELAY = 2000;
/** These members throw on a closed page. The others go through the driver, which has its own check. */
const NEED_OPEN_PAGE =
  "screenshot bringToFront route addInitScript setExtraHTTPHeaders exposeFunction exposeBinding".split(
    " ",
  );
const MEDIA: Record<string, string> = {
  media: "screen|print|no-override",
  colorScheme: "dark|light|no-preference|no-override",
  reducedMotion: "reduce|no-preference|no-override",
  forcedColors: "active|none|no-override",
  contrast: "no-preference|more|no-override",
};

export class Tab {
  readonly page: Page;
  readonly context: Context;
  readonly routes: Routes;
  readonly bindings: Bindings = new Map();
  readonly workers = new Set<object>();
  readonly main: FrameHost;
  /** In the order in which they were attached. */
  readonly frames: FrameHost[];
  /** The URL of the latest request event, used as the location of the browser's next console message. */
  lastRequested = "";
  private opener: Tab | undefined;
  private readonly requests = new Recent<Exchange>();
  private readonly messages = new Recent<object>();
  private readonly errors = new Recent<Error>();
  /** The page's work for the test's current call. */
  private call: Promise<unknown> = Promise.resolve();

  constructor(context: Context) {
    this.context = context;
    this.routes = new Routes(context.options.baseURL, context.requests);
    this.main = new FrameHost(this);
    this.frames = [this.main];
    Object.assign(this.main.host, { events: PAGE_EVENTS, pageMembers: () => this.members() });
    this.page = createPage(this.main.host, context.options);
  }

  get navigation(): Navigation {
    return this.main.navigation;
  }

  /** Returns whether the event had listeners. Pass a function to build a costly value lazily. */
  emit(event: string, given: unknown = this.page): boolean {
    const { page, context } = this;
    if (page.isClosed() && event !== "close") return false;
    const [{ events }, wider] = [page.driver, CONTEXT_EVENTS[event]];
    const isHeard =
      !!events.listeners(event).length || (!!wider && !!context.events.listeners(wider).length);
    if (!isHeard && typeof given === "function") return false;
    const value: unknown = typeof given === "function" ? given() : given;
    const webError = (): object => guarded("webError", { page: () => page, error: () => value });
    if (wider) context.events.emit(wider, event === "pageerror" ? webError() : value);
    tracer?.event(event, value);
    events.emit(event, value);
    return isHeard;
  }

  log(frame: FrameHost, type: string, values: unknown[], url?: string): void {
    const speaker = {
      page: this.page,
      handle: (value: unknown) => createHandle(frame.driver, value),
    };
    this.noteMessage(consoleMessage(speaker, type, values, url));
  }

  noteMessage(message: object): void {
    this.emit("console", this.messages.add(message));
  }

  noteError(error: Error): boolean {
    return this.emit("pageerror", this.errors.add(error));
  }

  noteNavigation(): void {
    for (const recent of [this.messages, this.errors]) recent.mark();
  }

  noteRequest(event: string, exchange: Exchange): void {
    this.lastRequested = exchange.outgoing.url;
    if (event === "request") this.requests.add(exchange);
    this.emit(event, (event === "response" ? responseOf : requestOf)(exchange));
  }

  attach(parent: FrameHost, element: Element): FrameHost {
    const frame = new FrameHost(this, parent, element);
    this.frames.push(frame);
    this.emit("frameattached", () => frame.api);
    return frame;
  }

  detach(frame: FrameHost): void {
    frame.close();
    this.frames.splice(this.frames.indexOf(frame), 1);
    this.emit("framedetached", () => frame.api);
  }

  frameOf(element: Element): FrameHost | undefined {
    return this.frames.find(({ navigation }) => navigation.element === element);
  }

  during<T>(call: Promise<T>): Promise<T> {
    return (this.call = call);
  }

  async afterCurrentCall(): Promise<void> {
    // An action dispatches its events before its final `settle` starts, so let that start first.
    await nextTask();
    await nextTask();
    await within(
      MAX_DELAY,
      this.call.catch(() => {}),
      undefined,
    );
    await nextTask();
  }

  /** The `Embedder` members that all frames of the tab share. */
  embedder(): Pick<Embedder, "download" | "openTab" | "mayLeave"> {
    const { context } = this;
    return {
      download: (url, headers, name, content) =>
        this.emit("download", download(this, { url, headers, name, content })),
      mayLeave: async () => {
        const { driver } = this.page;
        const isHeard =
          driver.events.listeners("dialog").length + context.events.listeners("dialog").length;
        return !isHeard || ask("beforeunload", "", "", driver) !== null;
      },
      openTab: (isPopUp) => {
        const tab = context.newTab();
        if (isPopUp) tab.opener = this;
        const announce = (): void => {
          context.events.emit("page", tab.page);
          if (isPopUp) this.emit("popup", tab.page);
        };
        return { navigation: tab.navigation, announce };
      },
    };
  }

  async close({ runBeforeUnload = false } = {}): Promise<void> {
    if (runBeforeUnload && (await askToLeave(this.navigation)) === false) return;
    if (!this.context.tabs.delete(this)) return;
    this.context.keepExcerpt(this);
    this.page.driver.close();
    this.main.close();
    this.emit("close");
  }

  private waitForMessage(event: "request" | "response") {
    const call = `page.waitFor${event === "request" ? "Request" : "Response"}`;
    return (
      pattern: UrlPattern | WaitOptions["predicate"],
      options: WaitOptions = {},
    ): Promise<unknown> => {
      checkOptions(call, options, ["timeout", "signal"]);
      const matches = (message: { url(): string }): boolean =>
        urlMatches(this.context.options.baseURL, message.url(), pattern as UrlPattern);
      const isPredicate = typeof pattern === "function";
      const about = isPredicate
        ? undefined
        : `${event} ${typeof pattern === "string" ? `"${pattern}"` : String(pattern)}`;
      return this.waitFor(
        call,
        event,
        { ...options, predicate: isPredicate ? (pattern as typeof matches) : matches },
        about,
      );
    };
  }

  private waitFor(
    call: string,
    event: string,
    how?: WaitOptions | WaitOptions["predicate"],
    about?: string,
  ): Promise<unknown> {
    const { driver } = this.page;
    return waitForEvent(
      { call, event, about, events: driver.events, timeout: driver.timeout() },
      how,
    );
  }

  private async emulateMedia(features: Partial<Device> = {}): Promise<void> {
    checkOptions("page.emulateMedia", features, Object.keys(MEDIA));
    for (const [name, value] of Object.entries(features))
      if (value && !MEDIA[name].split("|").includes(String(value)))
        throw new Error(`page.emulateMedia: ${name}: expected one of (${MEDIA[name]})`);
    const changes = Object.fromEntries(
      Object.entries(features).filter(([, value]) => value !== undefined),
    );
    for (const { navigation } of this.frames) Object.assign(navigation.device, changes);
    await this.change(() =>
      this.frames.forEach(({ navigation }) => navigation.documentIfAny?.styles.emulate(changes)),
    );
  }

  /** Skips the action if the tab has no document yet, to avoid creating a window. */
  private async change(action: () => void): Promise<void> {
    if (this.navigation.documentIfAny) await this.page.driver.act(action);
  }

  private members(): object {
    const { context, main, navigation, requests, messages, errors, bindings } = this;
    const inTreeOrder = (frame: FrameHost): FrameHost[] => [
      frame,
      ...frame.children.flatMap(inTreeOrder),
    ];
    const focused = (frame: FrameHost): FrameHost => {
      const document = frame.navigation.documentIfAny?.window.document;
      const inner = frame.children.find(
        (child) => document && child.navigation.element === focusedElement(document),
      );
      return inner ? focused(inner) : frame;
    };
    const afterSettling =
      <Args extends unknown[], T>(read: (...args: Args) => T) =>
      async (...args: Args) => {
        await this.page.driver.finish(undefined);
        return read(...args);
      };
    const members = {
      ...main.sharedMembers("page"),
      bringToFront: async () => {},
      ...this.routes.members(),
      ...artifactMembers(context.owner.isInFixture),
      ...scriptMembers({
        kind: "page",
        initScripts: navigation.initScripts,
        bindings,
        frames: () => this.frames,
        isTaken: (name) => bindings.has(name) || context.bindings.has(name),
      }),
      get keyboard() {
        return focused(main).driver.keyboard;
      },
      clock: context.clockApi,
      request: context.requestApi,
      context: () => context.api,
      emit: (event: string, value: unknown) => this.emit(event, value),
      close: (options?: { runBeforeUnload?: boolean }) => this.close(options),
      opener: async () => (this.opener && !this.opener.page.isClosed() ? this.opener.page : null),
      workers: () => [...this.workers],
      localStorage: webStorage(() => this.page.driver, "localStorage"),
      sessionStorage: webStorage(() => this.page.driver, "sessionStorage"),
      mainFrame: () => main.api,
      frames: () => inTreeOrder(main).map(({ api }) => api),
      frame: (given: string | { name?: string; url?: UrlPattern }) => {
        const { name, url } = typeof given === "string" ? { name: given, url: undefined } : given;
        if (!name && !url) throw new Error("Either name or url matcher should be specified");
        const matches = (frame: FrameHost): boolean =>
          name
            ? frame.name === name
            : urlMatches(context.options.baseURL, frame.navigation.url, url);
        return this.frames.find(matches)?.api ?? null;
      },
      waitForEvent: (event: string, how?: WaitOptions) =>
        this.waitFor("page.waitForEvent", event, how),
      waitForRequest: this.waitForMessage("request"),
      waitForResponse: this.waitForMessage("response"),
      requests: afterSettling(() => requests.list({ filter: "all" }).slice(-100).map(requestOf)),
      consoleMessages: afterSettling(messages.list),
      pageErrors: afterSettling(errors.list),
      clearConsoleMessages: afterSettling(messages.clear),
      clearPageErrors: afterSettling(errors.clear),
      setExtraHTTPHeaders: async (headers: HeaderMap) => {
        const checked = checkedHeaders(headers);
        for (const frame of this.frames) frame.navigation.network.extraHeaders = checked;
      },
      viewportSize: () => ({ ...navigation.viewport }),
      setViewportSize: ({ width, height }: Size) => {
        navigation.viewport = { width, height };
        return this.change(() => this.frames.forEach((frame) => fitViewport(frame.navigation)));
      },
      emulateMedia: (features?: Partial<Device>) => this.emulateMedia(features),
    };
    for (const name of NEED_OPEN_PAGE)
      wrapMethod(
        members,
        name,
        (call) =>
          (...args) =>
            navigation.isClosed ? Promise.reject(new Error(CLOSED)) : call(...args),
      );
    return members;
  }
}
