/** The `browser` of a worker that has both engines. Each context opens on the engine of the running test. */

import type { Browser, BrowserContext, BrowserType, PlaywrightWorkerArgs } from "@playwright/test";

import { Context, type ContextOptions, type ContextOwner } from "../api/context/context";
import { unsupported } from "../base/errors";
import { attempt, noteRequest, openContexts, orders, playwright } from "./attempt";

type Library = PlaywrightWorkerArgs["playwright"];
type Launch = (...args: unknown[]) => Promise<{ on(event: string, listener: () => void): void }>;

const LAUNCHES = ["launch", "launchPersistentContext", "connect", "connectOverCDP"];

/** What tests have launched themselves, and is still open. */
const launched = new Set<object>();
let isOurLaunch = false;
let shared: SharedBrowser | undefined;

/** Whether a test that starts now may be given a real page that is open already. */
export function hasRealPages(): boolean {
  return !!launched.size || !!shared?.real?.contexts().length;
}

export function noteLaunches(library: Library): void {
  for (const type of [library.chromium, library.firefox, library.webkit, library._electron]) {
    for (const name of LAUNCHES) {
      const launch: Launch | undefined = Reflect.get(type, name);
      if (!launch) continue;
      Reflect.set(type, name, async (...args: unknown[]) => {
        if (isOurLaunch) return launch.apply(type, args);
        attempt.hasUsedBrowser = true;
        const opened = await launch.apply(type, args);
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
  real: Browser | undefined;
  /** The running test's, which a context takes where it is given none. */
  options: ContextOptions = {};
  private readonly type: BrowserType;
  private readonly owner: ContextOwner;

  constructor(type: BrowserType) {
    this.type = type;
    this.api = this.createApi();
    this.owner = {
      browser: this.api,
      outputPath: (name) => playwright.info!().outputPath(name),
      used: () => attempt.usesEmulator(),
      closed: (context) => {
        openContexts.delete(context);
        attempt.pulse();
      },
    };
    shared = this;
  }

  /** With the config's options, which Playwright has made the defaults. */
  async launch(): Promise<Browser> {
    if (this.real) return this.real;
    isOurLaunch = true;
    const launching = this.type.launch();
    isOurLaunch = false;
    return (this.real = await launching);
  }

  async close(): Promise<void> {
    for (const context of openContexts) await context.close();
    await this.real?.close();
  }

  /** What `beforeAll` opens serves the whole group. */
  private get isEmulating(): boolean {
    return attempt.isEmulated && (attempt.isInTest || !!orders.isWholeGroup);
  }

  private async emulate(given?: ContextOptions): Promise<Context> {
    const context = await Context.open({ ...this.options, ...given }, this.owner);
    openContexts.add(context);
    attempt.contexts.add(context);
    attempt.pulse();
    return context;
  }

  private async openReal<Opened extends object>(
    open: (browser: Browser) => Promise<Opened>,
  ): Promise<Opened> {
    attempt.hasUsedBrowser = true;
    const opened = await open(await this.launch());
    (opened as BrowserContext).on("request", (request) => noteRequest(request.method()));
    return opened;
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
          : this.openReal((real) => real.newContext(options)),
      newPage: async (options?: object) => {
        if (!this.isEmulating) return this.openReal((real) => real.newPage(options));
        const context = await this.emulate(options);
        return context.newPage().once("close", () => context.close());
      },
    };
    // Playwright's own `context` fixture reads this.
    const unlaunched = { _connection: { pendingProtocolCalls: () => [] }, isConnected: () => true };
    return new Proxy({} as Browser, {
      get: (_target, name) => {
        if (Object.hasOwn(own, name)) return own[name];
        const source: object = this.real ?? unlaunched;
        const member: unknown = Reflect.get(source, name);
        if (typeof member === "function" && name !== "constructor") return member.bind(source);
        const isProbe = typeof name === "symbol" || /^(then|toJSON|_.*)$/.test(name);
        return member ?? (this.real || isProbe ? member : unsupported(`browser.${name}`));
      },
    });
  }
}
