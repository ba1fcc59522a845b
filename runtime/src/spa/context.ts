/** A Playwright browser context: what its pages share, and nothing that another context can see. */

import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";

import {
  checkOptions,
  guarded,
  type Page,
  type PageOptions,
  test,
  unsupported,
} from "../page/index";
import { Emitter, type Listener } from "../page/emitter";
import { tracer } from "../page/tracing";
import { Clock, clockApi } from "./browser/clock";
import { type Emulator, loadEmulator } from "./browser/emulator";
import { USER_AGENT } from "./browser/environment";
import { loadIndexedDB } from "./browser/indexed-db";
import type { Sender } from "./browser/scope";
import { type CookieData, type StorageState, Store } from "./browser/storage";
import type { Device } from "./css/index";
import { ApiRequests } from "./network/api-requests";
import { type HeaderMap, lowerCased } from "./network/messages";
import { Routes } from "./network/routes";
import { Servers } from "./network/servers";
import type { RunningApp, Settings } from "./settings";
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
  /** The options of `request.newContext`. */
  forRequests?: { timeout?: number };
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

async function readState(file: string): Promise<StorageState> {
  const text = await readFile(file, "utf8").catch((cause: unknown) => {
    throw new Error(
      `Cannot read the storage state ${file}. If a Playwright set-up writes it, run that first.`,
      { cause },
    );
  });
  return JSON.parse(text) as StorageState;
}

export class Context {
  readonly store = new Store();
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
  /** What went wrong in its pages. It is shown when a test fails. */
  readonly problems: string[] = [];
  /** The open broadcast channels, each with its origin and name. */
  readonly channels = new Map<Sender, string>();
  readonly servers: Servers;
  /** The headers by which the browser introduces itself. */
  readonly identity: HeaderMap;
  readonly options: ContextOptions;
  readonly settings: Settings;
  readonly app: RunningApp;
  readonly routes: Routes;
  /** What the test sees. */
  readonly api: object;
  /** Its `request`. */
  readonly requestApi: object;
  emulator!: Emulator;
  indexedDB!: (origin: string) => object;
  extraHeaders: HeaderMap;
  isOffline: boolean;
  private readonly requests = new ApiRequests(this);
  private readonly events = new Emitter(EVENTS);

  static async open(
    options: ContextOptions,
    settings: Settings,
    app: RunningApp,
  ): Promise<Context> {
    if (options.javaScriptEnabled === false) unsupported("The option javaScriptEnabled: false");
    tracer?.event("context", options);
    const context = new Context(options, settings, app);
    const { storageState = {}, timezoneId = MACHINE_ZONE } = options;
    context.store.restore(
      typeof storageState === "string" ? await readState(storageState) : storageState,
    );
    context.emulator = await loadEmulator(settings.environment);
    context.indexedDB = await loadIndexedDB(settings.hasIndexedDB);
    if (timezoneId !== process.env.TZ) {
      if (timezoneId) process.env.TZ = timezoneId;
      else delete process.env.TZ;
    }
    return context;
  }

  private constructor(options: ContextOptions, settings: Settings, app: RunningApp) {
    this.options = { ...options };
    this.settings = settings;
    this.app = app;
    this.servers = new Servers(app, settings.backends, options);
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

  readonly outputPath = (name: string): string => test.info().outputPath(name);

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
  }

  async saveState(options: { path?: string } = {}): Promise<StorageState> {
    checkOptions("context.storageState", options, ["path"]);
    const state = await this.store.state();
    if (options.path) {
      await mkdir(path.dirname(options.path), { recursive: true });
      await writeFile(options.path, JSON.stringify(state, undefined, 2));
    }
    return state;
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
    const { store, events } = this;
    const pages = (): Page[] => Array.from(this.tabs, ({ page }) => page);
    return {
      ...this.routes.members(),
      clock: this.clockApi,
      request: this.requestApi,
      pages,
      newPage: async () => this.newPage(),
      close: () => this.close(),
      addInitScript: async (script: InitScript, arg?: unknown) =>
        void this.initScripts.push(await initScriptSource(script, arg)),
      addCookies: async (cookies: CookieData[]) => store.addCookies(cookies),
      cookies: store.cookies.bind(store),
      clearCookies: store.clearCookies.bind(store),
      storageState: (options?: { path?: string }) => this.saveState(options),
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
