/** One page load: a new window, with nothing left of the one before. */

import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import { defineAll, type DomWindow, newEvent } from "../base/patch";
import { recordFailure } from "../base/current-run";
import { inNextTask } from "../base/timing";
import type { Device } from "../css/media";
import { consoles } from "../dom/console";
import { installStyleSheets, type Styles } from "../dom/style-sheets";
import { installConnections } from "../network/connections";
import { installFetch } from "../network/fetch";
import type { HeaderMap } from "../network/messages";
import type { Network } from "../network/network";
import { installXhr } from "../network/xhr";
import { installSharedApis, installWindowApis } from "../platform/install";
import { type Environment, isSecure } from "../platform/environment";
import { addWhatIsLacking } from "../platform/unsupported-apis";
import { installPerformance, type ResponseTiming } from "../platform/performance";
import { defineLazy } from "../platform/properties";
import { installBroadcasts } from "./broadcast-channel";
import { installConsole } from "./console";
import { installDynamicMarkup } from "./dynamic-markup";
import { watchElements } from "./element-hooks";
import type { Embedder } from "./embedder";
import { markListeners, protectGlobals } from "./global-scope";
import { installHistory, type SessionHistory } from "./history";
import { installPolyfills } from "./jsdom-polyfills";
import { type DocumentOptions, emulate, type Emulated, implOf } from "./jsdom-window";
import { type Actions, installLinks } from "./links";
import { installEnvironment } from "./navigator";
import { installWebApis } from "./node-web-apis";
import { Parser } from "./parser";
import { Policies } from "./csp-enforcement";
import type { ContextState } from "./context-state";
import { activate, addRealm } from "./realm";
import { Resources } from "./resources";
import type { Scope } from "./scope";
import { runMicrotasks, Scripts } from "./scripts";
import { serviceWorkerContainer } from "./service-workers";
import { checkSvgAttributes } from "./svg-attributes";
import { evaluators, installTimers, type Tasks } from "./timers";
import { installMarkupParsing } from "./tree-builder";
import { errorReporter } from "./uncaught-errors";
import { installUserInput } from "./user-input";
import { type Areas, installStorage } from "./web-storage";
import { installWorkers } from "./workers";

/** What a document needs of its tab. */
export interface Owner extends Actions, Pick<DocumentOptions, "reload"> {
  profile: ContextState;
  network: Network;
  device: Device;
  history: SessionHistory;
  sessionStorage: Areas;
  assign: DocumentOptions["navigate"];
  go(delta: number): void;
  permits(feature: string): boolean;
  embedder: Embedder;
  creatorClosed: AbortSignal | undefined;
  /** The `load` event waits for this promise. */
  framesLoaded?(): Promise<unknown>;
}

// How long a pending script may delay calls to the page.
const PATIENCE = 10_000;
const PRELOAD_TIME = 3000;
/** Compiled in the page: an `import()` in text that our own code evaluates would go to Node's loader. */
const EVALUATORS = `(compile) => ({
  evaluate: (code) => (0, eval)(code),
  Function: function (...parts) { return compile(...parts) },
})`;

interface Evaluators {
  evaluate: (code: string) => unknown;
  Function: unknown;
}

function arrivalOf(cache?: RequestCache): NavigationTimingType {
  return cache === "no-cache" ? "reload" : cache === "force-cache" ? "back_forward" : "navigate";
}

export class LoadedDocument implements Scope {
  readonly window: DomWindow;
  readonly vm: Scope["vm"];
  readonly network: Network;
  readonly closed: AbortSignal;
  readonly creatorClosed: AbortSignal | undefined;
  readonly emulated: Emulated;
  readonly tasks: Tasks;
  readonly platform: Environment & Scope & { loop: Tasks };
  readonly styles: Styles;
  readonly scripts: Scripts;
  readonly guard: Policies;
  readonly report: Scope["report"];
  parser: Parser | undefined;
  /** Resolves after the `load` event, or when the document has gone. */
  loaded: Promise<unknown> = Promise.resolve();
  /** jsdom removes `window.document` when the window closes, but requests may end later. */
  private readonly document: Document;
  private readonly owner: Owner;
  private readonly life = new AbortController();
  private readonly source: { html: string; headers: HeaderMap };
  /** Aborted when `document.open` restarts parsing, or the document is closed. */
  private parsing = new AbortController();
  private eraseListeners: (() => void) | undefined;
  private readonly resources: Resources;
  /** Code that is still loading, with the time at which it was requested. */
  private readonly awaited = new Map<Promise<unknown>, number>();
  private hasErrorListener = false;
  /** The first error of a classic script in the page's HTML. */
  private entryError: Error | undefined;

  constructor(
    owner: Owner,
    url: string,
    html: string,
    referrer = "",
    headers: HeaderMap = {},
    cache?: RequestCache,
    timing?: ResponseTiming,
  ) {
    const { profile } = owner;
    this.owner = owner;
    this.source = { html, headers };
    this.network = owner.network;
    this.closed = this.life.signal;
    this.creatorClosed = owner.creatorClosed;
    setMaxListeners(0, this.closed);
    this.emulated = emulate({
      url,
      navigate: owner.assign,
      reload: owner.reload,
      report: (error) => this.report(error),
      allowsHandler: (code) => this.guard.allowsInline("script-src-attr", code),
    });
    const window = (this.window = this.emulated.window);
    // A Content Security Policy may replace `Function`, but checks inline handlers by another rule.
    const ownFunction = window.Function;
    this.document = window.document;
    this.vm = this.emulated.vm;
    this.report = errorReporter(
      this,
      (script) => this.scripts.code.muted.has(script),
      (error) => {
        profile.problems.push(`Uncaught ${error.stack ?? error.message}`);
        this.hasErrorListener = owner.embedder.emit("pageerror", error);
      },
    );
    addRealm(this);
    const leave = activate(window);
    owner.embedder.prepare(window);
    defineAll(window.document, { readyState: "complete", referrer });
    this.guard = new Policies(
      this,
      owner.embedder.log,
      headers,
      !!Reflect.get(profile.options, "bypassCSP"),
    );
    installConsole(window, owner.embedder.log);
    consoles.set(window.document, (type, text) =>
      type === "error" ? this.network.logError(text) : this.log(type, [text]),
    );
    checkSvgAttributes(window.document);
    this.platform = this.equip(this, arrivalOf(cache), timing);
    this.tasks = this.platform.loop;
    installEnvironment(window, profile);
    installPolyfills(window, (code) => this.guard.allowsInline("script-src-attr", code));
    installWindowApis(this.platform);
    defineLazy(window.Navigator.prototype, "serviceWorker", () =>
      serviceWorkerContainer(this.platform, (text) => this.log("warning", [text])),
    );
    installStorage(window, profile, owner.sessionStorage, installBroadcasts(this, profile));
    installHistory(window, owner.history, { setURL: this.emulated.setURL, go: owner.go });
    installLinks(window, owner);
    installWorkers(this, this.tasks, (worker) => {
      this.equip(Object.assign(worker, { guard: this.guard.forWorker(worker) }));
      owner.embedder.worker(worker);
    });
    this.styles = installStyleSheets(window, owner.device);
    this.resources = new Resources(this, owner.device);
    this.scripts = new Scripts(this, {
      policies: this.guard,
      styleSheets: () => this.resources.sheets.loading,
      entryFailed: (error, isModule) => this.entryFailed(error, isModule),
    });
    const inPage = (
      this.scripts.code.run({ text: EVALUATORS, url: "" }) as (compile: unknown) => Evaluators
    )(ownFunction);
    evaluators.set(window, inPage.evaluate);
    this.emulated.compileHandlersWith(inPage.Function);
    installUserInput(this);
    installMarkupParsing(window);
    installDynamicMarkup(this);
    defineAll(window, { stop: () => this.stop() });
    watchElements<HTMLMetaElement>(window.document, "meta", {
      connected: ({ name, content, httpEquiv }) => {
        if (httpEquiv.toLowerCase() === "x-frame-options")
          this.network.logError(
            "X-Frame-Options may only be set via an HTTP header sent along with a document. It may not be set inside <meta>.",
          );
        if (name === "referrer") this.network.referrerPolicy = content.trim().toLowerCase();
      },
    });
    addWhatIsLacking(window, isSecure(this));
    // The runtime has added its own listeners by the next microtask.
    queueMicrotask(() => this.closed.aborted || this.seal());
    leave();
  }

  get url(): string {
    return this.document.URL;
  }

  get baseURL(): string {
    return this.document.baseURI;
  }

  /** Whether requested code is still loading, and is not blocked by a route of the test. */
  get isLoading(): boolean {
    const isRecent = (since: number): boolean => performance.now() - since < PATIENCE;
    return (
      !this.closed.aborted &&
      [...this.awaited.values()].some(isRecent) &&
      !this.network.isRouteDelayingCode
    );
  }

  log(type: string, values: unknown[]): void {
    this.owner.embedder.log(type, values);
  }

  activate(): void {
    activate(this.window);
  }

  /** Waits for the code and style sheets that the page has asked for, and briefly for its other files. */
  async loadResources(): Promise<void> {
    while (this.isLoading) {
      await sleep(1);
      await this.tasks.drain();
    }
    this.resources.render();
    await this.resources.catchUp();
  }

  readonly track = <T>(loading: Promise<T>): Promise<T> => {
    this.awaited.set(loading, performance.now());
    return loading.finally(() => this.awaited.delete(loading));
  };

  dispatch(target: EventTarget, type: string, fields: object = {}): void {
    const event = Object.assign(
      newEvent(this.window, type, {
        bubbles: ["DOMContentLoaded", "visibilitychange"].includes(type),
      }),
      fields,
    );
    target.dispatchEvent(event);
  }

  /** Runs the test's init scripts, then parses the document. Resolves after `DOMContentLoaded`. */
  async load(initScripts: string[]): Promise<void> {
    this.seal();
    const { parser, parsed } = this.startParser();
    await inNextTask(() => {
      for (const text of initScripts) this.scripts.runOwn(text);
      this.resources.links.followHeader(this.source.headers.link ?? "");
      parser.parse(this.source.html);
    });
    await parsed;
  }

  /** The standard's "document open steps". */
  reopen(): void {
    this.seal();
    this.eraseListeners?.();
    void this.startParser();
  }

  /** Stops loading. No `load` event fires. */
  stop(): void {
    this.parsing.abort();
    if (this.window.document.readyState !== "complete") this.setReadyState("complete");
  }

  async close(): Promise<void> {
    if (this.closed.aborted) return;
    const { window } = this;
    this.dispatch(window, "pagehide");
    defineAll(window.document, { visibilityState: "hidden", hidden: true });
    this.dispatch(window.document, "visibilitychange");
    this.dispatch(window, "unload");
    this.life.abort();
    this.parsing.abort();
    this.emulated.close();
  }

  /** Installs the APIs that pages and workers share. */
  private equip(
    scope: Scope,
    arrival?: NavigationTimingType,
    timing?: ResponseTiming,
  ): Environment & Scope & { loop: Tasks } {
    const { clock, options } = this.owner.profile;
    // A page's time counts from the start of its navigation.
    const age = timing?.responseEnd ?? 0;
    const loop = installTimers(scope.window, clock, scope.report, age);
    const own = {
      loop,
      settings: options,
      Promise: scope.window.Promise,
      permits: this.owner.permits,
    };
    const environment = Object.assign(Object.create(scope) as Scope, own);
    scope.closed.addEventListener("abort", loop.stop);
    installPerformance(environment, Math.floor(clock.now() - age), arrival, timing);
    for (const install of [
      installWebApis,
      installSharedApis,
      installFetch,
      installXhr,
      installConnections,
    ])
      install(environment);
    return environment;
  }

  /** Runs once, between the runtime's set-up and the page's first script. */
  private seal(): void {
    if (this.eraseListeners) return;
    const { window } = this;
    const document = implOf(window.document);
    this.eraseListeners = markListeners([implOf(window), document], [window, document]);
    protectGlobals(window);
  }

  private startParser(): { parser: Parser; parsed: Promise<unknown> } {
    const { document } = this.window;
    this.parsing.abort();
    const { signal } = (this.parsing = new AbortController());
    const stopped = once(signal, "abort");
    document.replaceChildren();
    defineAll(document, { readyState: "loading" });
    const parser = (this.parser = new Parser(document, this.scripts, signal));
    const parsed = parser.finished.then(() => this.becomeInteractive(signal));
    this.loaded = Promise.race([stopped, parsed.then(() => this.complete(signal))]);
    this.loaded.catch(recordFailure);
    return { parser, parsed: Promise.race([stopped, parsed]) };
  }

  private async becomeInteractive(stop: AbortSignal): Promise<void> {
    if (stop.aborted) return;
    this.setReadyState("interactive");
    await this.scripts.runDeferred(stop);
    await this.tasks.drain();
    await inNextTask(() => {
      if (stop.aborted) return;
      this.dispatch(this.window.document, "DOMContentLoaded");
      runMicrotasks();
      this.owner.embedder.emit("domcontentloaded");
    });
  }

  private async complete(stop: AbortSignal): Promise<void> {
    await this.owner.framesLoaded?.();
    for (let held = this.delayingLoad(); held.length; held = this.delayingLoad())
      await Promise.all(held);
    if (stop.aborted) return;
    this.setReadyState("complete");
    for (const type of ["load", "pageshow"]) this.dispatch(this.window, type);
    if (this.entryError && !this.window.document.body?.innerText.trim())
      recordFailure(this.entryError);
    this.owner.embedder.emit("load");
    const warn = (url: string): void =>
      this.log("warning", [`The resource ${url} was preloaded using link preload but not used.`]);
    if (this.network.unusedPreloads.length)
      this.tasks.after(PRELOAD_TIME, () => this.network.unusedPreloads.forEach(warn));
  }

  private delayingLoad(): Promise<unknown>[] {
    if (this.closed.aborted) return [];
    const held = (): Promise<unknown>[] => [...this.scripts.pending, ...this.resources.pending];
    if (!held().length) this.resources.render();
    return held();
  }

  /**
   * Fails the test, whose assertions of absence would pass for the wrong reason, unless it listens for `pageerror`.
   * Pages often work without a classic script, so such an error counts only if the page is blank.
   */
  private entryFailed(error: unknown, isModule: boolean): void {
    if (this.closed.aborted || this.hasErrorListener) return;
    const isShown = isModule && this.window.document.body?.innerText.trim();
    const subject = isShown ? "The app's entry" : "The app did not render: its entry";
    const failure = new Error(`${subject} threw ${String(error)}`);
    if (isModule) recordFailure(failure);
    else this.entryError ??= failure;
  }

  private setReadyState(readyState: string): void {
    defineAll(this.window.document, { readyState });
    this.dispatch(this.window.document, "readystatechange");
  }
}
