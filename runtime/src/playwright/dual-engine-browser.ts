/** The `browser` of a worker that has both engines. Each context opens on the engine of the running test. */

import type { Browser, BrowserContext, BrowserType, PlaywrightWorkerArgs } from "@playwright/test";

import { Context, type ContextOptions, type ContextOwner } from "../api/context/context";
import { unsupported } from "../base/errors";
import { isInFixture, mayBeInWorkerFixture } from "./fixture-scope";
import { attempt, noteRequest, openContexts, orders, playwright } from "./attempt";

type Library = PlaywrightWorkerArgs["playwright"];
type Launch = (...args: unknown[]) => Promise<{ on(event: string, listener: () => void): void }>;
/** Playwright's own `browser` fixture. */
type Lifetime = (use: (browser: Browser) => Promise<void>) => Promise<void>;

const LAUNCHES = ["launch", "launchPersistentContext", "connect", "connectOverCDP"];

/** The open browsers and contexts that tests have launched themselves. */
const launched = new Set<object>();
let isOurLaunch = false;
let shared: Browser | undefined;

/** Whether a test that starts now may be given a real page that is open already. */
export function hasRealPages(): boolean {
  return !!launched.size || !!shared?.contexts().length;
}

/** Watches the requests of a real browser or context. */
function noteRequests<Opened extends object>(opened: Opened): Opened {
  const browser = opened as Partial<Browser>;
  const newContext = browser.newContext?.bind(browser);
  if (newContext) browser.newContext = async (options) => noteRequests(await newContext(options));
  else (opened as BrowserContext).on("request", (request) => noteRequest(request.method()));
  return opened;
}

export function noteLaunches(library: Library): void {
  for (const type of [library.chromium, library.firefox, library.webkit, library._electron]) {
    for (const name of LAUNCHES) {
      const launch: Launch | undefined = Reflect.get(type, name);
      if (!launch) continue;
      Reflect.set(type, name, async (...args: unknown[]) => {
        if (isOurLaunch) return launch.apply(type, args).then(noteRequests);
        attempt.hasUsedBrowser = true;
        const opened = noteRequests(await launch.apply(type, args));
        launched.add(opened);
        for (const end of ["disconnected", "close"]) opened.on(end, () => launched.delete(opened));
        return opened;
      });
    }
  }
}

export class SharedBrowser {
  /** What fixtures and tests get. */
  readonly api: Browser;
  /** The running test's options, which are the defaults of a new context. */
  options: ContextOptions = {};
  /** One of the running test's other settings, if the emulator does not know it. */
  unknownOption: string | undefined;
  private readonly type: BrowserType;
  private readonly lifetime: Lifetime;
  /** Whether the browser has an event listener, which would miss the emulator's contexts. */
  private isWatched = false;
  private real: Browser | undefined;
  private launching: Promise<Browser> | undefined;
  private closeReal: (() => Promise<void>) | undefined;

  constructor(type: BrowserType, lifetime: Lifetime) {
    this.type = type;
    this.lifetime = lifetime;
    this.api = this.createApi();
  }

  launch(): Promise<Browser> {
    return (this.launching ??= new Promise((resolve, reject) => {
      isOurLaunch = true;
      const closed = this.lifetime((real) => {
        resolve((this.real = shared = real));
        return new Promise((release) => (this.closeReal = () => (release(), closed)));
      });
      isOurLaunch = false;
      closed.catch(reject);
    }));
  }

  async close(): Promise<void> {
    for (const context of openContexts) await context.close();
    await this.closeReal?.();
  }

  /** What `beforeAll` opens serves the whole group, and what a worker's fixture opens serves the whole worker. */
  private get isEmulating(): boolean {
    if (!attempt.isEmulated || this.isWatched) return false;
    if (mayBeInWorkerFixture()) return !!orders.isWholeWorker;
    return attempt.isInTest || !!orders.isWholeGroup;
  }

  private async emulate(given?: ContextOptions): Promise<Context> {
    if (this.unknownOption) unsupported(`The option ${this.unknownOption}`);
    const isShared = !attempt.isInTest || mayBeInWorkerFixture();
    const owner: ContextOwner = {
      hasFailed: () => attempt.hasFailed,
      isInFixture,
      browser: this.api,
      outputPath: (name) => playwright.info!().outputPath(name),
      used: () => attempt.usesEmulator(context),
      closed() {
        openContexts.delete(context);
        attempt.sendHeartbeat();
      },
    };
    const context = await Context.open({ ...this.options, ...given }, owner);
    // Playwright's `toHaveURL` reads the base URL there.
    Reflect.set(context.api, "_options", context.options);
    attempt.opened(context, isShared);
    return context;
  }

  private useReal(): Promise<Browser> {
    attempt.hasUsedBrowser = true;
    return this.launch();
  }

  private createApi(): Browser {
    const own: Record<string | symbol, unknown> = {
      browserType: () => this.type,
      contexts: () => [
        ...(this.real?.contexts() ?? []),
        ...[...openContexts].map(({ api }) => api),
      ],
      newContext: async (options?: object) =>
        this.isEmulating
          ? (await this.emulate(options)).api
          : (await this.useReal()).newContext(options),
      // Through `newContext`, which a fixture may have wrapped.
      newPage: async (options?: object) => {
        if (!this.isEmulating) return (await this.useReal()).newPage.call(this.api, options);
        const context = await this.api.newContext(options);
        return (await context.newPage()).once("close", () => context.close());
      },
    };
    // Playwright's own `context` fixture reads this.
    const unlaunched = {
      _newContextForReuse: () => unsupported("Reusing a context"),
      _connection: { pendingProtocolCalls: () => [] },
      isConnected: () => true,
    };
    return new Proxy({} as Browser, {
      set: (_target, name, value) => Reflect.set(own, name, value),
      defineProperty: (_target, name, descriptor) => Reflect.defineProperty(own, name, descriptor),
      get: (_target, name) => {
        if (Object.hasOwn(own, name)) return own[name];
        this.isWatched ||= /^(on|once|\w+Listener)$/.test(String(name));
        const source: object = this.real ?? unlaunched;
        const member: unknown = Reflect.get(source, name);
        if (typeof member === "function" && name !== "constructor") return member.bind(source);
        const isProbe = typeof name === "symbol" || /^(then|toJSON|_.*)$/.test(name);
        return member ?? (this.real || isProbe ? member : unsupported(`browser.${name}`));
      },
    });
  }
}
