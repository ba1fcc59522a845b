/** One frame of a tab: the host that its driver runs on, and how far its document has loaded. */

import { EventEmitter } from "node:events";

import { approximate } from "../../base/capabilities";
import { setMessage, unsupported } from "../../base/errors";
import { currentRun } from "../../base/current-run";
import { now, sleep } from "../../base/timing";
import { isVisible } from "../../css/visibility";
import type { Embedder } from "../../loader/embedder";
import { Navigation } from "../../loader/navigation";
import { fitViewport } from "../../loader/page-lifecycle";
import { activate } from "../../loader/realm";
import { FRAME } from "../../loader/timers";
import type { Exchange } from "../../network/messages";
import { Network } from "../../network/network";
import type { Driver, Timeout } from "../driver";
import { createFrame } from "../frame";
import { createHandle } from "../handles";
import type { Host } from "../host";
import { endsWithin } from "../call-timeout";
import { isBefore } from "../playwright-core";
import { untilTestEnds } from "../waiting";
import { prepareWindow } from "../window";
import { bind } from "./init-scripts";
import { LoadStates } from "./load-states";
import { loadMembers } from "./navigation-methods";
import { sources } from "./request-response";
import type { Tab } from "./tab";
import { addTag, type Tag } from "./add-tags";
import { webSocketView } from "./web-socket";
import { watchWorker } from "./worker";

export const CLOSED = "Target page, context or browser has been closed";
/** How long a call waits for a server to send the page's code. Playwright would not wait at all. */
const MAX_IDLE = 2000;

export class FrameHost {
  readonly tab: Tab;
  readonly navigation: Navigation;
  readonly parent: FrameHost | undefined;
  readonly host: Host;
  readonly states: LoadStates = new LoadStates(() => this.children.map(({ states }) => states));
  /** Load states reached while a script navigates away. Reported only if the document stays after all. */
  private readonly withheld = new Set<string>();
  /** Emits "navigated", "failed" and "closed". */
  private readonly signals = new EventEmitter().setMaxListeners(0);
  /** Whether calls to the page wait until the document is parsed. */
  private isPatient = false;
  private documents = 0;
  private ownDriver: Driver | undefined;

  constructor(tab: Tab, parent?: FrameHost, element?: Element) {
    this.tab = tab;
    this.parent = parent;
    const network = new Network(tab.context, tab.routes, {
      emit: (event, exchange) => this.noteRequest(event, exchange),
      logError: (text) => tab.log(this, "error", [text], tab.lastRequested),
      socket: (url, socket) =>
        tab.emit("websocket", () => webSocketView(url, socket, () => this.driver.timeout())),
      afterCurrentCall: () => tab.afterCurrentCall(),
    });
    network.extraHeaders = parent?.navigation.network.extraHeaders ?? {};
    const navigation = new Navigation(
      tab.context,
      network,
      this.embedder(),
      parent?.navigation,
      element,
    );
    this.navigation = navigation;
    this.host = {
      settle: () => tab.during(this.settle()),
      awaitAnswers: () => navigation.network.awaitAnswers(() => navigation.document.tasks.drain()),
      activate: () => {
        navigation.document.activate();
        navigation.isActivated = true;
      },
      evaluate: (text) => navigation.document.scripts.code.run({ text }),
      url: () => navigation.url,
      frameIn: (iframe) => tab.frameOf(iframe)?.enter(),
      documentClosed: () => navigation.document.closed,
      navigation: () => (navigation.top.isLeaving ? navigation.top.committed() : undefined),
      ...(parent && {
        queried: (_: unknown, found: Element[]) => found.length && this.checkShown(),
      }),
    };
  }

  get driver(): Driver {
    const { driver } = this.tab.page;
    this.ownDriver ??= this.parent ? driver.forFrame(this.host) : driver;
    if (!this.ownDriver.frame) createFrame(this.ownDriver, this.members());
    return this.ownDriver;
  }

  /** The `Frame` object that the test receives. */
  get api(): object {
    return this.driver.frame!;
  }

  get name(): string {
    return this.navigation.name || (this.navigation.element?.id ?? "");
  }

  get children(): FrameHost[] {
    return this.tab.frames.filter(({ parent }) => parent === this);
  }

  /** The members that a page shares with its main frame. */
  sharedMembers(kind: "page" | "frame"): object {
    return {
      ...loadMembers(this, kind),
      waitForTimeout: async (time: number) => {
        await untilTestEnds(this.tab.context.idleTime.sleep(time));
        if (!this.navigation.isLeaving) await this.driver.finish(undefined);
        if (this.driver.isClosed()) throw new Error(CLOSED);
      },
      addStyleTag: (tag: Tag) => addTag(this, "style", tag),
      addScriptTag: (tag: Tag) => addTag(this, "script", tag),
    };
  }

  /** Resets the load states when a new document starts to load. */
  restart(): void {
    this.states.restart();
    this.withheld.clear();
    this.isPatient = true;
  }

  reached(state: string): Promise<void> {
    if (state === "commit") this.isPatient = false;
    return state === "networkidle"
      ? this.states.networkIdle(this.tab.context.idleTime)
      : this.states.reached(state);
  }

  /** Resolves at the first URL change for which `accepts` is true, with the navigation's request. */
  nextNavigation(accepts: () => boolean): Promise<Exchange | null | undefined> {
    const { signals } = this;
    return new Promise((resolve, reject) => {
      const listener = (exchange?: Exchange | null): void => {
        try {
          if (!accepts()) return;
          resolve(exchange);
        } catch (error) {
          reject(error);
        }
        signals.off("navigated", listener).off("failed", reject);
      };
      signals.on("navigated", listener).once("failed", reject);
    });
  }

  /** Runs `work` under the navigation timeout, while the frame exists. `log` is the call log shown on failure. */
  within<T>(call: string, options: Timeout, log: string[], work: () => Promise<T>): Promise<T> {
    const { driver, signals, navigation } = this;
    const run = currentRun();
    let end = (): void => {};
    const ended = new Promise<never>((_, reject) => {
      end = () => reject(new Error(driver.isClosed() ? CLOSED : "frame was detached"));
      if (navigation.isClosed) end();
      signals.once("closed", end);
    });
    const wait = driver.call(
      call,
      { ...options, timeout: driver.navigationTimeout(options) },
      async (limit) => {
        const done = Promise.race(navigation.isClosed ? [ended] : [ended, work()]);
        if (run)
          run.waitingFor = `${log[0]?.replace(/^waiting for /, "").replace(/^navigating/, "navigation") ?? "the page to load"} (${call})`;
        return limit.race(done).catch((error: Error) => {
          const named =
            error.message.startsWith(call) || error.name === "AbortError" ? "" : `${call}: `;
          const lines = log.length ? ["", "Call log:", ...log.map((line) => `  - ${line}`)] : [];
          if (error.name === "UnsupportedError") throw error;
          // Copy the error, since other waits may share it.
          const copy = error.name === "Error" ? new Error(error.message) : error;
          setMessage(copy, named + error.message + lines.join("\n"));
          throw copy;
        });
      },
    );
    return untilTestEnds(wait).finally(() => {
      signals.off("closed", end);
      if (run && !driver.isClosed()) run.waitingFor = undefined;
    });
  }

  close(): void {
    this.navigation.close();
    for (const exchange of this.states.requests) {
      if (exchange.outgoing.resourceType !== "document" || exchange.incoming) continue;
      exchange.fail("net::ERR_ABORTED");
      this.tab.noteRequest("requestfailed", exchange);
    }
    this.signals.emit("closed");
    this.states.close();
  }

  private noteRequest(event: string, exchange: Exchange): void {
    const { tab, states } = this;
    const { resourceType } = exchange.outgoing;
    const times = sources.get(exchange)?.times;
    if (event === "request") {
      // Record `networkidle` now if it was reached, before this request ends the idle period.
      for (const frame of tab.frames) frame.states.has("networkidle");
      if (resourceType !== "eventsource" || isBefore(62)) states.requests.add(exchange);
      const isPage = resourceType === "document";
      const document = this.documents + Number(isPage);
      sources.set(exchange, {
        frame: () => this.api,
        isGone: () => this.documents > document || this.driver.isClosed(),
        times: { start: now() },
      });
    } else if (times) times[event === "response" ? "response" : "end"] = now();
    if (event === "requestfinished" || event === "requestfailed") states.ended(exchange);
    tab.noteRequest(event, exchange);
  }

  private reach(state: string): void {
    if (this.navigation.isRedirecting) return void this.withheld.add(state);
    this.states.add(state);
    if (!this.parent) this.tab.emit(state);
    else if (state === "load") this.navigation.tellElement();
  }

  /** Called when a selector enters the frame. Hit testing there ignores what covers the `<iframe>`. */
  private enter(): Driver {
    approximate("hit-testing");
    return this.driver;
  }

  /** A frame's own styles do not show whether the parent page hides the frame. */
  private checkShown(): void {
    const { parent, navigation } = this;
    if (!parent || navigation.isClosed) return;
    approximate("hit-testing");
    const restore = activate(parent.navigation.document.window);
    const isShown = isVisible(navigation.element!);
    restore();
    if (!isShown) unsupported("Looking into a hidden frame");
    parent.checkShown();
  }

  /** Each call advances the page's clock by one animation frame, as a round trip to a browser would. */
  private async settle(): Promise<void> {
    const { navigation, tab } = this;
    const { clock, owner } = tab.context;
    owner.used();
    if (navigation.isClosed && !tab.page.isClosed()) throw new Error("Frame was detached");
    await this.arrived();
    if (navigation.isClosed) return;
    await endsWithin(navigation.document.loadResources(), 0, MAX_IDLE);
    await clock.run(FRAME);
    await this.arrived();
    await this.arrived(false);
    if (navigation.isClosed) return;
    for (const frame of tab.frames) frame.navigation.frames.update();
    navigation.document.activate();
    if (!this.parent) fitViewport(navigation);
  }

  /** Resolves when the latest document is committed and parsed, unless a route of the test blocks its code. */
  private async arrived(drains = true): Promise<void> {
    const { navigation } = this;
    await navigation.committed();
    const isAwaited = (): boolean =>
      !this.states.has("domcontentloaded") &&
      this.isPatient &&
      !navigation.isClosed &&
      !navigation.network.isRouteDelayingCode;
    const parsing = async (): Promise<void> => {
      while (isAwaited()) await sleep(2);
    };
    while (isAwaited()) {
      if (!(await endsWithin(parsing(), 0, MAX_IDLE))) this.isPatient = false;
      await navigation.committed();
    }
    if (drains && !navigation.isClosed) await navigation.document.tasks.drain();
  }

  private embedder(): Embedder {
    const { tab, signals } = this;
    return {
      ...tab.embedder(),
      prepare: (window) => {
        prepareWindow(window);
        for (const [name, binding] of [...tab.context.bindings, ...tab.bindings])
          bind(this, window, name, binding);
      },
      emit: (event, error) =>
        event === "pageerror" ? tab.noteError(error!) : (this.reach(event), true),
      log: (type, values) => tab.log(this, type, values),
      navigated: (exchange) => {
        if (exchange !== undefined) {
          this.documents++;
          this.restart();
          if (!this.parent) tab.noteNavigation();
        }
        signals.emit("navigated", exchange);
        tab.emit("framenavigated", () => this.api);
      },
      failed: (error) => {
        signals.emit("failed", error);
        for (const state of this.navigation.isLeaving ? [] : this.withheld) this.reach(state);
      },
      worker: (scope) => watchWorker(this, scope),
      openFrame: (element) => tab.attach(this, element).navigation,
      close: () => (this.parent ? tab.detach(this) : void tab.close()),
    };
  }

  private members(): object {
    const { parent, navigation, tab } = this;
    return {
      ...this.sharedMembers("frame"),
      page: () => tab.page,
      name: () => this.name,
      parentFrame: () => parent?.api ?? null,
      childFrames: () => this.children.map(({ api }) => api),
      isDetached: () => navigation.isClosed,
      async frameElement() {
        if (!parent || navigation.isClosed) throw new Error("Frame has been detached.");
        return createHandle(parent.driver, navigation.element);
      },
    };
  }
}
