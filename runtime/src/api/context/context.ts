/** A Playwright browser context: the state that its pages share, isolated from other contexts. */

import { unsupported } from "../../base/errors";
import type { Device } from "../../css/media";
import type { Sender } from "../../dom/event-handlers";
import { Clock } from "../../loader/clock";
import { createIndexedDB } from "../../loader/indexed-db";
import type { Navigation } from "../../loader/navigation";
import { USER_AGENT } from "../../loader/navigator";
import type { ContextState } from "../../loader/context-state";
import { Areas } from "../../loader/web-storage";
import { type CookieData, Cookies } from "../../network/cookies";
import { originOf } from "../../network/headers";
import { type HeaderMap, lowerCased } from "../../network/messages";
import type { NetworkContext } from "../../network/network";
import { Servers } from "../../network/servers";
import type { PageOptions } from "../driver";
import { Emitter } from "../emitter";
import { guarded } from "../unsupported-members";
import type { Page } from "../page";
import { tracer } from "../tracing";
import { ApiRequests } from "./api-requests";
import { clockApi } from "./clock";
import { CONTEXT_EVENTS, waitForEvent, type WaitOptions } from "./events";
import type { FrameHost } from "./frame-host";
import { IdleTime } from "./idle-skipping";
import { type Bindings, scriptMembers } from "./init-scripts";
import { excerptOf } from "./page-errors";
import { checkedHeaders } from "./request-response";
import { Routes } from "./routes";
import { type StorageState, restoreState, saveState } from "./storage-state";
import { Tab } from "./tab";

type Position = { latitude: number; longitude: number; accuracy?: number };

export interface ContextOptions extends PageOptions, Omit<Device, "width" | "height"> {
  storageState?: string | StorageState;
  locale?: string;
  timezoneId?: string;
  userAgent?: string;
  offline?: boolean;
  extraHTTPHeaders?: HeaderMap;
  javaScriptEnabled?: boolean;
  ignoreHTTPSErrors?: boolean;
  acceptDownloads?: boolean;
  isMobile?: boolean;
  permissions?: string[];
  serviceWorkers?: string;
  geolocation?: Position;
  httpCredentials?: { username: string; password: string; origin?: string };
}

const EVENTS = ["page", "close", ...Object.values(CONTEXT_EVENTS)] as string[];
/** Any other option may change what a test sees, and so needs a browser. */
const KNOWN_OPTIONS = new Set(
  `acceptDownloads actionTimeout baseURL bypassCSP colorScheme contrast defaultBrowserType deviceScaleFactor
  extraHTTPHeaders forcedColors geolocation hasTouch httpCredentials ignoreHTTPSErrors isMobile javaScriptEnabled
  locale locateOnlyVisible strictSelectors navigationTimeout offline permissions recordVideo reducedMotion screen serviceWorkers storageState
  testIdAttribute timezoneId userAgent viewport`.split(/\s+/),
);

/** What a context needs of the test runner. */
export interface ContextOwner {
  /** The test's `browser` object. */
  browser: object;
  outputPath(name: string): string;
  /** Called on each call to a page. May throw. */
  used(): void;
  closed(): void;
  hasFailed?(): boolean;
  isInFixture(): boolean;
}

function checkContextOptions(options: ContextOptions): void {
  for (const [name, value] of Object.entries(options))
    if (value !== undefined && !KNOWN_OPTIONS.has(name)) unsupported(`The option ${name}`);
  if (options.javaScriptEnabled === false) unsupported("The option javaScriptEnabled: false");
}

export class Context implements NetworkContext, ContextState {
  readonly cookies = new Cookies();
  readonly localStorage = new Areas();
  readonly clock = new Clock();
  readonly clockApi = guarded("clock", clockApi(this));
  readonly idleTime: IdleTime = new IdleTime(this);
  readonly tabs = new Set<Tab>();
  readonly initScripts: { text: string }[] = [];
  readonly bindings: Bindings = new Map();
  readonly problems: string[] = [];
  readonly channels = new Map<Sender, string>();
  readonly servers: Servers;
  readonly identity: HeaderMap;
  readonly options: ContextOptions;
  readonly owner: ContextOwner;
  readonly routes: Routes;
  /** The `BrowserContext` object that the test receives. */
  readonly api: object;
  /** `context.request`. */
  readonly requestApi: object;
  readonly indexedDB = createIndexedDB();
  extraHeaders: HeaderMap;
  isOffline: boolean;
  /** An excerpt of the page, saved when a failed test closed it. */
  excerpt = "";
  readonly requests = new ApiRequests(this);
  readonly events = new Emitter(EVENTS);
  private permissions: string[] | undefined;
  private readonly grantedOrigins = new Set<string>();

  static async open(options: ContextOptions, owner: ContextOwner): Promise<Context> {
    checkContextOptions(options);
    tracer?.event("context", options);
    const context = new Context(options, owner);
    await restoreState(context, options.storageState ?? {});
    return context;
  }

  private constructor(options: ContextOptions, owner: ContextOwner) {
    this.permissions = options.permissions;
    this.options = Object.defineProperty({ ...options }, "permissions", {
      enumerable: false,
      get: () => this.readPermissions(),
    });
    this.owner = owner;
    this.servers = new Servers(options);
    this.identity = {
      "user-agent": options.userAgent ?? USER_AGENT,
      "accept-language": options.locale ?? "en-US",
    };
    this.routes = new Routes(options.baseURL, this.requests);
    this.extraHeaders = lowerCased(options.extraHTTPHeaders ?? {});
    this.isOffline = !!options.offline;
    this.requestApi = guarded("apiRequest", this.requests.members());
    this.api = guarded("browserContext", this.members());
  }

  newTab(): Tab {
    const tab = new Tab(this);
    this.tabs.add(tab);
    return tab;
  }

  newPage(): Page {
    const { page } = this.newTab();
    this.events.emit("page", page);
    return page;
  }

  keepExcerpt(tab: Tab): void {
    if (this.owner.hasFailed?.()) this.excerpt ||= excerptOf(tab);
  }

  async close(): Promise<void> {
    for (const tab of this.tabs) await tab.close();
    this.events.emit("close", this.api);
    await this.requests.dispose();
    this.servers.close();
    this.owner.closed();
  }

  get navigations(): Navigation[] {
    return this.frames.map(({ navigation }) => navigation);
  }

  private get frames(): FrameHost[] {
    return [...this.tabs].flatMap(({ frames }) => frames);
  }

  clearStorage(origin: string): void {
    this.localStorage.of(origin).clear();
    for (const { sessionStorage } of this.navigations) sessionStorage.of(origin).clear();
  }

  /** Permissions are not stored per origin, so check the granted origins when a page reads them. */
  private readPermissions(): string[] | undefined {
    for (const granted of this.grantedOrigins)
      if (this.navigations.some(({ origin }) => typeof origin === "string" && origin !== granted))
        unsupported("A permission for another origin than the page's");
    return this.permissions;
  }

  private async setOffline(isOffline: boolean): Promise<void> {
    if (isOffline === this.isOffline) return;
    this.isOffline = isOffline;
    for (const navigation of this.navigations) {
      navigation.documentIfAny?.dispatch(
        navigation.document.window,
        isOffline ? "offline" : "online",
      );
    }
  }

  private members(): object {
    const { cookies, events, options, bindings } = this;
    // The test runner sets a navigation timeout on every context, even if only 0.
    let hasNavigationTimeout = true;
    const pages = (): Page[] => Array.from(this.tabs, ({ page }) => page);
    return {
      ...this.routes.members(),
      browser: () => this.owner.browser,
      // Playwright's own `context` fixture calls this to close the context.
      _wrapApiCall: (call: () => unknown) => call(),
      clock: this.clockApi,
      request: this.requestApi,
      pages,
      newPage: async () => this.newPage(),
      close: () => this.close(),
      ...scriptMembers({
        kind: "browserContext",
        initScripts: this.initScripts,
        bindings,
        frames: () => this.frames,
        isTaken: (name) => [this, ...this.tabs].some((each) => each.bindings.has(name)),
      }),
      addCookies: async (given: CookieData[]) => cookies.add(given),
      cookies: cookies.list.bind(cookies),
      clearCookies: cookies.clear.bind(cookies),
      storageState: (how?: { path?: string }) => saveState(this, how),
      setOffline: (isOffline: boolean) => this.setOffline(isOffline),
      setExtraHTTPHeaders: async (headers: HeaderMap) =>
        void (this.extraHeaders = checkedHeaders(headers)),
      setDefaultTimeout(timeout?: number) {
        options.actionTimeout = timeout;
        if (!hasNavigationTimeout) options.navigationTimeout = timeout;
      },
      setDefaultNavigationTimeout(timeout?: number) {
        hasNavigationTimeout = timeout !== undefined;
        options.navigationTimeout = timeout ?? options.actionTimeout;
      },
      setGeolocation: async (position: Position | null) =>
        void (options.geolocation = position ?? undefined),
      clearPermissions: async () => {
        this.permissions = undefined;
        this.grantedOrigins.clear();
      },
      grantPermissions: async (permissions: string[], { origin }: { origin?: string } = {}) => {
        if (origin) this.grantedOrigins.add(originOf(origin));
        this.permissions = [...(this.permissions ?? []), ...permissions];
      },
      serviceWorkers: () =>
        options.serviceWorkers === "block" ? [] : unsupported("context.serviceWorkers"),
      ...events.members(() => this.api),
      waitForEvent: (event: string, how?: WaitOptions) =>
        waitForEvent(
          {
            call: "browserContext.waitForEvent",
            event,
            events,
            timeout: options.actionTimeout ?? 0,
          },
          how,
        ),
    };
  }
}
