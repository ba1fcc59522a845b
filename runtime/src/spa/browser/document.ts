/** One page load: a new window, with nothing left of the one before. */

import { Script } from "node:vm";

import { prepareWindow, recordFailure } from "../../page/index";
import type { Context } from "../context";
import { type Device, installStyles, type Styles } from "../css/index";
import { intercept, readLocal } from "../network/intercept";
import { type Incoming, type Outgoing, Refusal } from "../network/messages";
import { bundlePath, canonicalOrigin, isAppScript } from "../settings";
import { installConsole } from "./console";
import { define, type DocumentOptions, type Emulated, type PageWindow } from "./emulator";
import { installEnvironment } from "./environment";
import { installHistory, type SessionHistory } from "./history";
import { type Actions, installLinks } from "./links";
import { activate, APP_FILE, deactivate, rememberPrototypes } from "./realm";
import { type Fetched, Resources } from "./resources";
import { type Areas, installStorage } from "./storage";
import { installTimers, type Tasks } from "./timers";
import { installWebApis } from "./web-apis";

/** What a document needs of its tab. */
export interface Owner extends Actions, Pick<DocumentOptions, "reload"> {
  context: Context;
  device: Device;
  history: SessionHistory;
  sessionStorage: Areas;
  assign: DocumentOptions["navigate"];
  go(delta: number): void;
  /** Returns whether the test was listening. */
  emit(event: string, value?: unknown): boolean;
  send(outgoing: Outgoing, signal?: AbortSignal): Promise<Incoming>;
}

const LIFECYCLE_EVENTS = ["DOMContentLoaded", "readystatechange", "load"];
const BROWSER_API =
  /^(indexedDB|caches|speechSynthesis|Notification|Path2D|IDB\w+|RTC\w+|WebGL\w+|\w*(?:Worker|Canvas|Context|Observer|Event|Element|Recorder))(?= is not defined)/;
const CLASSIC_TYPE = /^((text|application)\/javascript)?$/;

// Compiled once for each worker, and evaluated for each page load.
const bundles = new Map<string, Promise<Script>>();

function compiledApp(address: string): Promise<Script> {
  const compile = async (): Promise<Script> => {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`The app could not be built: ${await response.text()}`);
    return new Script(await response.text(), { filename: APP_FILE });
  };
  if (!bundles.has(address)) bundles.set(address, compile());
  return bundles.get(address) as Promise<Script>;
}

export class LoadedDocument {
  readonly window: PageWindow;
  readonly emulated: Emulated;
  readonly tasks: Tasks;
  readonly styles: Styles;
  private readonly owner: Owner;
  private readonly ownEvents = new WeakSet<Event>();
  private readonly restorePrototypes: () => void;
  private readonly resources: Resources;
  private isOpen = true;
  private isErrorHeard = false;

  constructor(owner: Owner, url: string, html: string) {
    const { context } = owner;
    this.owner = owner;
    this.emulated = context.emulator({ url, html, navigate: owner.assign, reload: owner.reload });
    const window = (this.window = this.emulated.window);
    this.activate();
    prepareWindow(window);
    this.silenceLibrary();
    window.addEventListener("error", (event) => {
      if (event instanceof window.ErrorEvent && !this.ownEvents.has(event))
        this.tell(event.error ?? event.message);
    });
    define(window.document, { readyState: "loading" });
    this.tasks = installTimers(window, context.clock, this.report);
    installConsole(window, (message) => owner.emit("console", message));
    installWebApis(window, (address) => context.refused.add(address));
    installEnvironment(window, context);
    installStorage(window, context.store, owner.sessionStorage);
    installHistory(window, owner.history, { setURL: this.emulated.setURL, go: owner.go });
    installLinks(window, owner);
    intercept(this.emulated, context.app.interceptors, owner.send, () => this.isOpen);
    this.styles = installStyles(window, owner.device);
    this.resources = new Resources(window, (address, type) => this.fetch(address, type));
    this.restorePrototypes = rememberPrototypes(window);
  }

  activate(): void {
    activate(this.window, this.report);
  }

  /** Starts on the images and style sheets that the page has added. */
  loadResources(): void {
    void this.resources.load();
  }

  /** An error that the page's code did not catch. */
  readonly report = (error: unknown): void => {
    if (!this.isOpen) return;
    const message = String((error as Error | undefined)?.message ?? error);
    this.dispatch(this.window, "error", { error, message });
    this.tell(error);
  };

  dispatch(target: EventTarget, type: string, fields: object = {}): void {
    const event = Object.assign(
      new this.window.Event(type, { bubbles: type === "DOMContentLoaded" }),
      fields,
    );
    this.ownEvents.add(event);
    target.dispatchEvent(event);
  }

  /** Loads the document's style sheets and runs its scripts, after the test's own. */
  async load(initScripts: string[]): Promise<void> {
    const { document } = this.window;
    const scripts = Array.from(document.querySelectorAll("script"));
    const classic = scripts.filter(
      (script) => CLASSIC_TYPE.test(script.type) && !script.hasAttribute("nomodule"),
    );
    const [, sources, app] = await Promise.all([
      this.resources.load(),
      Promise.all(
        classic.map((script) => (script.src ? this.source(script.src) : script.textContent)),
      ),
      this.modules(scripts.filter((script) => script.type === "module" && script.src)),
    ]);
    if (!this.isOpen) return;
    this.activate();
    for (const source of [...initScripts, ...sources]) this.execute(source ?? "");
    this.setReadyState("interactive");
    if (app) Promise.resolve(this.execute(app)).catch((error: unknown) => this.entryFailed(error));
    await this.tasks.drain();
    if (!this.isOpen) return;
    this.dispatch(document, "DOMContentLoaded");
    this.owner.emit("domcontentloaded");
    this.setReadyState("complete");
    for (const type of ["load", "pageshow"]) this.dispatch(this.window, type);
    this.owner.emit("load");
  }

  async close(): Promise<void> {
    if (!this.isOpen) return;
    for (const type of ["beforeunload", "pagehide", "unload"]) this.dispatch(this.window, type);
    this.isOpen = false;
    this.tasks.stop();
    this.restorePrototypes();
    deactivate(this.window);
    await this.emulated.close();
  }

  /** The DOM libraries send these events at the wrong times. Only ours get through. */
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
    if (!this.isOpen) return;
    this.report(error);
    if (this.isErrorHeard) return;
    recordFailure(
      new Error(`The app did not render: its entry threw ${String(error)}`, { cause: error }),
    );
  }

  private tell(thrown: unknown): void {
    const { name = "Error", message = String(thrown), stack } = Object(thrown) as Partial<Error>;
    // An app that died for want of a browser API shows nothing, which would satisfy a negative assertion.
    const missing = name === "ReferenceError" && BROWSER_API.exec(message)?.[1];
    if (missing)
      recordFailure(
        new Error(`The app needs ${missing}, which a DOM emulator lacks.`, { cause: thrown }),
      );
    this.isErrorHeard = this.owner.emit(
      "pageerror",
      Object.assign(new Error(message), { name, stack }),
    );
  }

  private setReadyState(readyState: string): void {
    define(this.window.document, { readyState });
    this.dispatch(this.window.document, "readystatechange");
  }

  private execute(script: Script | string): unknown {
    try {
      return this.emulated.run(script);
    } catch (error) {
      return this.report(error);
    }
  }

  private async fetch(address: string, resourceType: string): Promise<Fetched> {
    const { baseURI } = this.window.document;
    if (!URL.canParse(address, baseURI)) return "failed";
    const { href: url } = new URL(address, baseURI);
    const headers = { accept: { stylesheet: "text/css", image: "image/*" }[resourceType] ?? "*/*" };
    try {
      if (!url.startsWith("http")) return { text: await (await readLocal(url)).text() };
      const { status, body } = await this.owner.send({
        url,
        method: "GET",
        headers,
        body: null,
        resourceType,
      });
      if (status >= 300) return status < 400 ? "unknown" : "failed";
      return { text: resourceType === "image" ? "" : String(body) };
    } catch (error) {
      return error instanceof Refusal ? "unknown" : "failed";
    }
  }

  private async source(address: string): Promise<string> {
    const fetched = await this.fetch(address, "script");
    return typeof fetched === "string" ? "" : fetched.text;
  }

  private modules(scripts: HTMLScriptElement[]): Promise<Script> | undefined {
    const { server, origin } = this.owner.context.app;
    const urls = scripts.map((script) => new URL(script.src, this.window.document.baseURI));
    const own = urls.filter(
      ({ href }) => canonicalOrigin(href) === canonicalOrigin(origin) && isAppScript(href),
    );
    return own.length
      ? compiledApp(server + bundlePath(own.map((url) => url.pathname + url.search)))
      : undefined;
  }
}
