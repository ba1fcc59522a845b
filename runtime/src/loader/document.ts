/** One page load: a new window, with nothing left of the one before. */

import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import { UnsupportedError } from "../base/errors";
import { defineAll, type DomWindow } from "../base/patch";
import { recordFailure } from "../base/running";
import type { Device } from "../css/media";
import { installStyleSheets, type Styles } from "../dom/style-sheets";
import { installConnections } from "../network/connections";
import { installFetch } from "../network/fetch";
import type { Network } from "../network/network";
import { installXhr } from "../network/xhr";
import { installBroadcasts } from "./broadcast-channel";
import { installConsole } from "./console";
import type { Embedder } from "./embedder";
import { installHistory, type SessionHistory } from "./history";
import { installIntersections } from "./intersection-observer";
import { installPolyfills } from "./jsdom-polyfills";
import { type DocumentOptions, emulate, type Emulated } from "./jsdom-window";
import { type Actions, installLinks } from "./links";
import { installEnvironment } from "./navigator";
import { installWebApis } from "./node-web-apis";
import type { Profile } from "./profile";
import { activate, addRealm } from "./realm";
import { Resources } from "./resources";
import type { Scope } from "./scope";
import { Scripts } from "./scripts";
import { installTimers, type Tasks } from "./timers";
import { installAnimations } from "./web-animations";
import { type Areas, installStorage } from "./web-storage";
import { installWorkers } from "./workers";

/** What a document needs of its tab. */
export interface Owner extends Actions, Pick<DocumentOptions, "reload"> {
  profile: Profile;
  network: Network;
  device: Device;
  history: SessionHistory;
  sessionStorage: Areas;
  assign: DocumentOptions["navigate"];
  go(delta: number): void;
  embedder: Embedder;
}

const LIFECYCLE_EVENTS = ["DOMContentLoaded", "readystatechange", "load"];
const BROWSER_API =
  /^(indexedDB|caches|speechSynthesis|Notification|Path2D|DataTransfer|ClipboardItem|FontFace|ImageData|createImageBitmap|URLPattern|DOM(?:Matrix|Point)\w*|IDB\w+|RTC\w+|WebGL\w+|\w*(?:Worker|Canvas|Profile|Observer|Event|Element|Recorder))(?= is not defined)/;
// How long a script that never arrives may hold up each look at the page.
const PATIENCE = 10_000;

export class LoadedDocument implements Scope {
  readonly window: DomWindow;
  readonly vm: Scope["vm"];
  readonly network: Network;
  readonly closed: AbortSignal;
  readonly emulated: Emulated;
  readonly tasks: Tasks;
  readonly styles: Styles;
  readonly scripts: Scripts;
  readonly scrolledTo: (element: Element) => void;
  /** Resolves after the `load` event, or when the document has gone. */
  loaded: Promise<unknown> = Promise.resolve();
  private readonly owner: Owner;
  private readonly life = new AbortController();
  private readonly ownEvents = new WeakSet<Event>();
  private readonly resources: Resources;
  /** Code that is on its way, with the time at which it was asked for. */
  private readonly awaited = new Map<Promise<unknown>, number>();
  private isErrorHeard = false;

  constructor(owner: Owner, url: string, html: string, referrer = "", policy = "") {
    const { profile } = owner;
    this.owner = owner;
    this.network = owner.network;
    this.closed = this.life.signal;
    setMaxListeners(0, this.closed);
    this.emulated = emulate({ url, html, navigate: owner.assign, reload: owner.reload });
    const window = (this.window = this.emulated.window);
    this.vm = this.emulated.vm;
    addRealm(this);
    const leave = activate(window);
    owner.embedder.prepare(window);
    this.silenceLibrary();
    window.addEventListener("error", (event) => {
      if (event instanceof window.ErrorEvent && !this.ownEvents.has(event))
        this.tell(event.error ?? event.message);
    });
    defineAll(window.document, { readyState: "loading", referrer });
    installConsole(window, owner.embedder.log);
    this.tasks = this.equip(this);
    installEnvironment(window, profile);
    installPolyfills(this);
    installAnimations(this);
    this.scrolledTo = installIntersections(window);
    installStorage(window, profile, owner.sessionStorage, installBroadcasts(this, profile));
    installHistory(window, owner.history, { setURL: this.emulated.setURL, go: owner.go });
    installLinks(window, owner);
    installWorkers(this, (worker) => this.equip(worker));
    this.styles = installStyleSheets(window, owner.device);
    this.resources = new Resources(this);
    this.scripts = new Scripts(this, {
      policy,
      blocked(reason) {
        profile.problems.push(reason);
        owner.embedder.log("error", [reason]);
      },
      styleSheets: () => this.resources.load(),
      entryFailed: (error) => this.entryFailed(error),
    });
    this.emulated.onScript(this.scripts.added);
    leave();
  }

  get url(): string {
    return this.window.location.href;
  }

  get baseURL(): string {
    return this.window.document.baseURI;
  }

  /** Whether code that the page has asked for is still to come, and the test is not the one holding it. */
  get isLoading(): boolean {
    const isRecent = (since: number): boolean => performance.now() - since < PATIENCE;
    return (
      !this.closed.aborted &&
      [...this.awaited.values()].some(isRecent) &&
      !this.network.isHoldingCode
    );
  }

  activate(): void {
    activate(this.window);
  }

  /** Starts on the images and style sheets that the page has added, and waits for its code. */
  async loadResources(): Promise<void> {
    void this.resources.load();
    while (this.isLoading) {
      await sleep(1);
      await this.tasks.drain();
    }
  }

  readonly track = <T>(loading: Promise<T>): Promise<T> => {
    this.awaited.set(loading, performance.now());
    return loading.finally(() => this.awaited.delete(loading));
  };

  readonly report = (error: unknown, isRejection = false): void => {
    if (this.closed.aborted) return;
    const message = String((error as Error | undefined)?.message ?? error);
    const event = isRejection
      ? Object.assign(new this.window.Event("unhandledrejection", { cancelable: true }), {
          reason: error,
        })
      : new this.window.ErrorEvent("error", { error, message, cancelable: true });
    this.ownEvents.add(event);
    if (this.window.dispatchEvent(event)) this.tell(error);
    else this.checkForMissingApi(error);
  };

  dispatch(target: EventTarget, type: string, fields: object = {}): void {
    const event = Object.assign(
      new this.window.Event(type, {
        bubbles: ["DOMContentLoaded", "visibilitychange"].includes(type),
      }),
      fields,
    );
    this.ownEvents.add(event);
    target.dispatchEvent(event);
  }

  /** Runs the document's scripts, after the test's own. Resolves after `DOMContentLoaded`. */
  async load(initScripts: string[]): Promise<void> {
    const gone = once(this.closed, "abort");
    const parsed = this.parse(initScripts);
    this.loaded = Promise.race([gone, parsed.then(() => this.track(this.complete()))]);
    this.loaded.catch(() => {});
    await Promise.race([gone, parsed]);
  }

  async close(): Promise<void> {
    if (this.closed.aborted) return;
    const { window } = this;
    for (const type of ["beforeunload", "pagehide"]) this.dispatch(window, type);
    defineAll(window.document, { visibilityState: "hidden", hidden: true });
    this.dispatch(window.document, "visibilitychange");
    this.dispatch(window, "unload");
    this.life.abort();
    this.emulated.close();
  }

  /** What a page and a worker both have. */
  private equip(scope: Scope): Tasks {
    const tasks = installTimers(scope.window, this.owner.profile.clock, scope.report);
    scope.closed.addEventListener("abort", tasks.stop);
    for (const install of [installWebApis, installFetch, installXhr, installConnections])
      install(scope);
    return tasks;
  }

  private async parse(initScripts: string[]): Promise<void> {
    await this.scripts.parse(() => {
      for (const text of initScripts) this.scripts.execute(() => this.scripts.code.run({ text }));
    });
    if (this.closed.aborted) return;
    this.setReadyState("interactive");
    await this.scripts.runDeferred();
    await this.tasks.drain();
    if (this.closed.aborted) return;
    this.dispatch(this.window.document, "DOMContentLoaded");
    this.owner.embedder.emit("domcontentloaded");
  }

  private async complete(): Promise<void> {
    await this.scripts.finished();
    if (this.closed.aborted) return;
    this.setReadyState("complete");
    for (const type of ["load", "pageshow"]) this.dispatch(this.window, type);
    this.owner.embedder.emit("load");
  }

  /** jsdom sends these events at the wrong times. Only ours get through. */
  private silenceLibrary(): void {
    const { window, ownEvents } = this;
    const screen = (event: Event): void => {
      const isAboutThePage =
        event.target === window.document || !(event.target as Node | null)?.nodeType;
      if (isAboutThePage && !ownEvents.has(event)) event.stopImmediatePropagation();
    };
    for (const type of LIFECYCLE_EVENTS) window.addEventListener(type, screen, true);
  }

  /** Whatever the test goes on to find absent is absent for this reason, unless it is the error that it tests. */
  private entryFailed(error: unknown): void {
    if (this.closed.aborted) return;
    this.report(error);
    if (this.isErrorHeard) return;
    recordFailure(new Error(`The app did not render: its entry threw ${String(error)}`));
  }

  /** An app that died for want of a browser API shows nothing, which would satisfy a negative assertion. */
  private checkForMissingApi(thrown: unknown): void {
    const { name, message = "" } = Object(thrown) as Partial<Error>;
    const missing = name === "ReferenceError" && BROWSER_API.exec(message)?.[1];
    if (missing) recordFailure(new UnsupportedError(`The page's ${missing}`));
  }

  private tell(thrown: unknown): void {
    const { name = "Error", message = String(thrown), stack } = Object(thrown) as Partial<Error>;
    this.checkForMissingApi(thrown);
    this.owner.profile.problems.push(`Uncaught ${stack ?? message}`);
    this.isErrorHeard = this.owner.embedder.emit(
      "pageerror",
      Object.assign(new Error(message), { name, stack }),
    );
  }

  private setReadyState(readyState: string): void {
    defineAll(this.window.document, { readyState });
    this.dispatch(this.window.document, "readystatechange");
  }
}
