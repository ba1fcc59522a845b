/** A Playwright browser context: what its pages share, and nothing that another context can see. */

import { unsupported } from "../../base/errors";
import type { Device } from "../../css/media";
import type { Sender } from "../../dom/event-handlers";
import { Clock } from "../../loader/clock";
import { createIndexedDB } from "../../loader/indexed-db";
import type { Navigation } from "../../loader/navigation";
import { USER_AGENT } from "../../loader/navigator";
import type { Profile } from "../../loader/profile";
import { Areas } from "../../loader/web-storage";
import { type CookieData, Cookies } from "../../network/cookies";
import { type HeaderMap, lowerCased } from "../../network/messages";
import type { NetworkContext } from "../../network/network";
import { Servers } from "../../network/servers";
import type { PageOptions } from "../driver";
import { Emitter, type Listener } from "../emitter";
import { guarded } from "../guard";
import type { Page } from "../page";
import { tracer } from "../tracing";
import { ApiRequests } from "./api-requests";
import { clockApi } from "./clock";
import { Routes } from "./routes";
import { type StorageState, restoreState, saveState } from "./storage-state";
import { type InitScript, initScriptSource, Tab } from "./tab";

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
  httpCredentials?: { username: string; password: string; origin?: string };
}

const EVENTS = [
  "page",
  "close",
  "console",
  "request",
  "response",
  "requestfinished",
  "requestfailed",
];
const MACHINE_ZONE = process.env.TZ;
/** Any other option that is set may change what a test sees, and so needs a browser. */
const KNOWN_OPTIONS = new Set(
  `acceptDownloads actionTimeout baseURL bypassCSP colorScheme contrast defaultBrowserType deviceScaleFactor
  extraHTTPHeaders forcedColors geolocation hasTouch httpCredentials ignoreHTTPSErrors isMobile javaScriptEnabled
  locale navigationTimeout offline permissions recordVideo reducedMotion screen serviceWorkers storageState
  testIdAttribute timezoneId userAgent viewport`.split(/\s+/),
);

/** What a context needs of the test runner. */
export interface ContextOwner {
  /** What the test has as `browser`. */
  browser: object;
  outputPath(name: string): string;
  /** Hears of each call to a page, and may throw. */
  used(): void;
  closed(): void;
}

function checkContextOptions(options: ContextOptions): void {
  for (const [name, value] of Object.entries(options))
    if (value && !KNOWN_OPTIONS.has(name)) unsupported(`The option ${name}`);
  for (const name of ["javaScriptEnabled", "acceptDownloads"] as const)
    if (options[name] === false) unsupported(`The option ${name}: false`);
}

function setTimeZone(zone: string | undefined): void {
  if (zone) process.env.TZ = zone;
  else delete process.env.TZ;
}

export class Context implements NetworkContext, Profile {
  readonly cookies = new Cookies();
  readonly localStorage = new Areas();
  readonly clock = new Clock();
  readonly clockApi = guarded(
    "clock",
    clockApi(this.clock, async () => {
      for (const { navigation } of this.tabs)
        await navigation.network.catchUp(({ resourceType }) => resourceType !== "eventsource");
    }),
  );
  readonly tabs = new Set<Tab>();
  readonly initScripts: string[] = [];
  readonly problems: string[] = [];
  readonly channels = new Map<Sender, string>();
  readonly servers: Servers;
  readonly identity: HeaderMap;
  readonly options: ContextOptions;
  readonly owner: ContextOwner;
  readonly routes: Routes;
  /** What the test sees. */
  readonly api: object;
  /** Its `request`. */
  readonly requestApi: object;
  readonly indexedDB = createIndexedDB();
  extraHeaders: HeaderMap;
  isOffline: boolean;
  private readonly requests = new ApiRequests(this);
  private readonly events = new Emitter(EVENTS);

  static async open(options: ContextOptions, owner: ContextOwner): Promise<Context> {
    checkContextOptions(options);
    tracer?.event("context", options);
    const context = new Context(options, owner);
    const { storageState = {}, timezoneId = MACHINE_ZONE } = options;
    await restoreState(context, storageState);
    if (timezoneId !== process.env.TZ) setTimeZone(timezoneId);
    return context;
  }

  private constructor(options: ContextOptions, owner: ContextOwner) {
    this.options = { ...options };
    this.owner = owner;
    this.servers = new Servers(options);
    this.identity = {
      "user-agent": options.userAgent ?? USER_AGENT,
      "accept-language": options.locale ?? "en-US",
    };
    this.routes = new Routes(options.baseURL);
    this.extraHeaders = lowerCased(options.extraHTTPHeaders ?? {});
    this.isOffline = !!options.offline;
    this.requestApi = guarded("apiRequest", this.requests.members());
    this.api = guarded("browserContext", this.members());
  }

  resolve(url: string): string {
    const { baseURL } = this.options;
    if (!URL.canParse(url, baseURL))
      throw new Error(`Cannot navigate to invalid URL "${url}"; is a baseURL set?`);
    return new URL(url, baseURL).href;
  }

  newTab(): Tab {
    const tab = new Tab(this);
    this.tabs.add(tab);
    return tab;
  }

  newPage(): Page {
    const { page } = this.newTab();
    this.emit("page", page);
    return page;
  }

  emit(event: string, value: unknown): void {
    this.events.emit(event, value);
  }

  async close(): Promise<void> {
    for (const tab of this.tabs) await tab.close();
    this.emit("close", this.api);
    await this.requests.dispose();
    this.servers.close();
    if (this.options.timezoneId) setTimeZone(MACHINE_ZONE);
    this.owner.closed();
  }

  get navigations(): Navigation[] {
    return Array.from(this.tabs, ({ navigation }) => navigation);
  }

  clearStorage(origin: string): void {
    this.localStorage.of(origin).clear();
    for (const { sessionStorage } of this.navigations) sessionStorage.of(origin).clear();
  }

  private async setOffline(isOffline: boolean): Promise<void> {
    if (isOffline === this.isOffline) return;
    this.isOffline = isOffline;
    for (const { navigation } of this.tabs) {
      navigation.documentIfAny?.dispatch(
        navigation.document.window,
        isOffline ? "offline" : "online",
      );
    }
  }

  private members(): object {
    const { cookies, events } = this;
    const pages = (): Page[] => Array.from(this.tabs, ({ page }) => page);
    return {
      ...this.routes.members(),
      browser: () => this.owner.browser,
      // Playwright's own `context` fixture closes it through this.
      _wrapApiCall: (call: () => unknown) => call(),
      clock: this.clockApi,
      request: this.requestApi,
      pages,
      newPage: async () => this.newPage(),
      close: () => this.close(),
      addInitScript: async (script: InitScript, arg?: unknown) =>
        void this.initScripts.push(await initScriptSource(script, arg)),
      addCookies: async (given: CookieData[]) => cookies.add(given),
      cookies: cookies.list.bind(cookies),
      clearCookies: cookies.clear.bind(cookies),
      storageState: (options?: { path?: string }) => saveState(this, options),
      setOffline: (isOffline: boolean) => this.setOffline(isOffline),
      setExtraHTTPHeaders: async (headers: HeaderMap) =>
        void (this.extraHeaders = lowerCased(headers)),
      setDefaultTimeout: (timeout: number) => {
        this.options.actionTimeout = timeout;
        for (const page of pages()) page.setDefaultTimeout(timeout);
      },
      clearPermissions: async () => {},
      async grantPermissions(permissions: string[]) {
        const other = permissions.find((permission) => !permission.startsWith("clipboard-"));
        if (other) unsupported(`The permission "${other}"`);
      },
      on: (event: string, listener: Listener) => events.add(event, listener),
      once: (event: string, listener: Listener) => events.add(event, listener, true),
      off: (event: string, listener: Listener) => events.remove(event, listener),
      waitForEvent: (
        event: string,
        how: Listener | { predicate?: Listener; timeout?: number } = {},
      ) => {
        const { predicate, timeout } =
          typeof how === "function" ? { predicate: how, timeout: undefined } : how;
        return events.next(event, predicate, timeout ?? this.options.actionTimeout ?? 0);
      },
    };
  }
}
