/** The path of each request of a page: its routes, its context's routes, then a server or a refusal. */

import { STATUS_CODES } from "node:http";

import { recordFailure } from "../../page/index";
import type { Context } from "../context";
import { testTime } from "../test-time";
import { Exchange, type HeaderMap, type Incoming, NetworkFailure, type Outgoing } from "./messages";
import { Routes } from "./routes";
import { askServer } from "./servers";

export interface Observer {
  emit(event: string, value: unknown): void;
  /** Writes to the page's console, as Chromium does for a request that fails. */
  logError(text: string): void;
  /** Resolves once the call that the test is making has returned to it. */
  afterCurrentCall(): Promise<void>;
}

export interface Received extends Incoming {
  url: string;
  /** What the test sees. */
  response: object;
}

const IDLE_TIME = 500;

export class Network {
  readonly routes: Routes;
  extraHeaders: HeaderMap = {};
  private readonly context: Context;
  private readonly observer: Observer;
  private readonly inFlight = new Set<Exchange>();
  private lastActive = 0;

  constructor(context: Context, observer: Observer) {
    this.context = context;
    this.observer = observer;
    this.routes = new Routes(context.options.baseURL);
  }

  get isBusy(): boolean {
    return this.inFlight.size > 0;
  }

  /** Playwright's "networkidle". */
  get isIdle(): boolean {
    return !this.isBusy && testTime() - this.lastActive >= IDLE_TIME;
  }

  /** Stops waiting for the requests of a document that is gone. */
  abandon(): void {
    this.inFlight.clear();
  }

  async send(outgoing: Outgoing, signal?: AbortSignal): Promise<Received> {
    const { context, observer } = this;
    const { jar } = context.store;
    const cookie = jar.getCookieStringSync(outgoing.url);
    outgoing.url = outgoing.url.replace(/#.*/, "");
    outgoing.headers = {
      ...outgoing.headers,
      ...context.extraHeaders,
      ...this.extraHeaders,
      ...(cookie && { cookie }),
    };
    const exchange = new Exchange(outgoing);
    const isFromScript = ["fetch", "xhr"].includes(outgoing.resourceType);
    const log = (problem: string): void =>
      void (isFromScript && observer.logError(`Failed to load resource: ${problem}`));
    const aborted = new Promise<never>((_, reject) => {
      signal?.addEventListener("abort", () => reject(new NetworkFailure("net::ERR_ABORTED")));
    });
    this.inFlight.add(exchange);
    observer.emit("request", exchange.request);
    try {
      const answer = Promise.race([this.answer(exchange, isFromScript), aborted]);
      // In a browser, `click()` returns before the response comes, and tests count on that.
      const incoming = await answer.finally(() =>
        isFromScript ? observer.afterCurrentCall() : undefined,
      );
      for (const line of incoming.headers["set-cookie"]?.split("\n") ?? []) {
        jar.setCookieSync(line, outgoing.url, { ignoreError: true });
      }
      const response = exchange.finish(incoming);
      observer.emit("response", response);
      observer.emit("requestfinished", exchange.request);
      const { status } = incoming;
      if (status >= 400)
        log(`the server responded with a status of ${status} (${STATUS_CODES[status] ?? ""})`);
      return { ...incoming, url: outgoing.url, response };
    } catch (error) {
      if (!(error instanceof NetworkFailure)) recordFailure(error);
      const { message } = error as Error;
      exchange.fail(message);
      observer.emit("requestfailed", exchange.request);
      if (!signal?.aborted) log(message);
      throw error;
    } finally {
      this.inFlight.delete(exchange);
      this.lastActive = testTime();
    }
  }

  private async answer(exchange: Exchange, isFromScript: boolean): Promise<Incoming> {
    const { context } = this;
    const layers = [this.routes, context.routes];
    const fetch = async (outgoing: Outgoing): Promise<Incoming> => {
      if (context.isOffline) throw new NetworkFailure("net::ERR_INTERNET_DISCONNECTED");
      return askServer(outgoing, context.app, context.settings.backends, (url) =>
        context.refused.add(url),
      );
    };
    // A browser is still loading code when `goto` returns, so a route added right after it is in time.
    if (isFromScript && !layers.some((routes) => routes.matches(exchange.outgoing.url)))
      await this.observer.afterCurrentCall();
    for (const routes of layers) {
      const decision = await routes.handle(exchange, fetch);
      if (decision === "continue") break;
      if (decision !== "fallback") return decision;
    }
    return fetch(exchange.outgoing);
  }
}
