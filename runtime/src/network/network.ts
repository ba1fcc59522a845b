/** The path of each request of a page: its routes, its context's routes, then a server. */

import { resolveObjectURL } from "node:buffer";
import { STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

import type { WebSocket } from "ws";

import { recordFailure } from "../base/running";
import { now } from "../base/timing";
import type { Cookies } from "./cookies";
import { Cors } from "./cors";
import { browserHeaders, cookieHeader, originOf } from "./headers";
import {
  Body,
  Exchange,
  type HeaderMap,
  type Incoming,
  type Initiator,
  NetworkFailure,
  type Outgoing,
} from "./messages";
import type { Servers } from "./servers";

/** A response, or what to do for want of one: ask the network, or the next route. */
export type Decision = Incoming | "continue" | "fallback";
export type Fetch = (outgoing: Outgoing) => Promise<Incoming>;

/** The test's routes. */
export interface Interceptor {
  readonly isEmpty: boolean;
  matches(url: string): boolean;
  handle(exchange: Exchange, fetch: Fetch): Promise<Decision>;
}

/** What the pages of one browser context share. */
export interface NetworkContext {
  readonly cookies: Cookies;
  readonly servers: Servers;
  readonly routes: Interceptor;
  /** The headers by which the browser introduces itself. */
  readonly identity: HeaderMap;
  readonly extraHeaders: HeaderMap;
  readonly isOffline: boolean;
  readonly options: { httpCredentials?: { username: string; password: string; origin?: string } };
  /** What went wrong. It is shown when a test fails. */
  readonly problems: string[];
  clearStorage(origin: string): void;
}

export interface Observer {
  emit(
    event: "request" | "response" | "requestfinished" | "requestfailed",
    exchange: Exchange,
  ): void;
  /** Writes to the page's console, as Chromium does for a request that fails. */
  logError(text: string): void;
  /** Resolves once the call that the test is making has returned to it. */
  afterCurrentCall(): Promise<void>;
}

/** The end of a chain of redirects. Its headers are those that the page may read. */
export interface Received extends Incoming {
  url: string;
  type: ResponseType;
  /** The last request of the chain. */
  outgoing: Outgoing;
  isRedirected: boolean;
  /** Null for what was no request. */
  exchange: Exchange | null;
}

const IDLE_TIME = 500;
const HEAD_START = 200;
const MAX_REDIRECTS = 20;

function isFromScript({ resourceType }: Outgoing): boolean {
  return ["fetch", "xhr", "eventsource"].includes(resourceType);
}

/** The request that a response redirects to, if it does. */
function redirected(outgoing: Outgoing, { status, headers }: Incoming): Outgoing | undefined {
  if (![301, 302, 303, 307, 308].includes(status) || !headers.location) return undefined;
  const location = Buffer.from(headers.location, "latin1").toString();
  if (!URL.canParse(location, outgoing.url)) throw new NetworkFailure("net::ERR_INVALID_REDIRECT");
  const url = new URL(location, outgoing.url);
  if (!url.protocol.startsWith("http")) throw new NetworkFailure("net::ERR_UNSAFE_REDIRECT");
  url.hash ||= new URL(outgoing.url).hash;
  const next = { ...outgoing, url: url.href, headers: { ...outgoing.headers } };
  if (url.origin !== originOf(outgoing.url)) delete next.headers.authorization;
  if (status === 303 ? next.method === "HEAD" : status > 303 || next.method !== "POST") return next;
  delete next.headers["content-type"];
  return { ...next, method: "GET", body: null };
}

/** The content of a data: or blob: address, which is no request. */
async function readLocal(outgoing: Outgoing): Promise<Received> {
  const { url } = outgoing;
  // Taken at once, since apps revoke an address right after they have used it.
  const blob = resolveObjectURL(url);
  const local = blob
    ? new Response(blob as Blob)
    : url.startsWith("data:") && (await fetch(url).catch(() => {}));
  if (!local) throw new NetworkFailure("net::ERR_FAILED");
  const body = new Body(Buffer.from(await local.arrayBuffer()));
  const headers = Object.fromEntries(local.headers);
  return {
    status: 200,
    headers,
    body,
    url,
    type: "basic",
    outgoing,
    isRedirected: false,
    exchange: null,
  };
}

export class Network {
  extraHeaders: HeaderMap = {};
  /** That of the current document. */
  referrerPolicy = "";
  private readonly context: NetworkContext;
  private readonly routes: Interceptor;
  private readonly observer: Observer;
  /** With the body of each one whose response has begun. */
  private readonly inFlight = new Map<Exchange, Body | undefined>();
  private readonly inRoutes = new Set<Exchange>();
  private lastActive = 0;

  constructor(context: NetworkContext, routes: Interceptor, observer: Observer) {
    this.context = context;
    this.observer = observer;
    this.routes = routes;
  }

  get isBusy(): boolean {
    return this.inFlight.size > 0;
  }

  /** Playwright's "networkidle". */
  get isIdle(): boolean {
    const isLoading = this.has(({ resourceType }) => resourceType !== "eventsource");
    return !isLoading && now() - this.lastActive >= IDLE_TIME;
  }

  /** Whether the test is holding back code that the page has asked for. */
  get isHoldingCode(): boolean {
    return this.has(
      ({ resourceType }, each) => resourceType === "script" && this.inRoutes.has(each),
    );
  }

  /** A browser is slower to take a test's next step, and so gives the server time for these requests. */
  async catchUp(matters: (outgoing: Outgoing) => boolean): Promise<void> {
    const isAwaited = (outgoing: Outgoing, exchange: Exchange): boolean =>
      matters(outgoing) && !this.inRoutes.has(exchange);
    for (const end = now() + HEAD_START; this.has(isAwaited) && now() < end; ) await sleep(2);
  }

  /** Lets go of the requests of a document that is gone. */
  abandon(): void {
    for (const body of this.inFlight.values()) body?.forsake();
    this.inFlight.clear();
  }

  /** The Fetch standard's algorithm: cookies, CORS and redirects. */
  async send(first: Outgoing, initiator: Initiator): Promise<Received> {
    if (!first.url.startsWith("http")) return readLocal(first);
    const { from, mode, credentials, redirect = "follow" } = initiator;
    let origin = originOf(from);
    let isForeign = false;
    let previous: Exchange | undefined;
    for (let outgoing = first, count = 0; count <= MAX_REDIRECTS; count++) {
      const { url } = outgoing;
      isForeign ||= mode !== "navigate" && originOf(url) !== originOf(from);
      if (isForeign && mode === "same-origin") throw new NetworkFailure("net::ERR_FAILED");
      const cors = isForeign && mode === "cors" ? new Cors(origin, credentials) : undefined;
      const hasCookies = credentials === "include" || (credentials === "same-origin" && !isForeign);
      const own = { ...outgoing.headers, ...this.context.extraHeaders, ...this.extraHeaders };
      const isLink = mode === "navigate" && outgoing.method === "GET";
      const headers = {
        ...this.context.identity,
        ...browserHeaders(outgoing, initiator, origin, this.referrerPolicy),
        ...own,
        ...(hasCookies && cookieHeader(this.context.cookies.jar, url, from, isLink)),
      };
      const exchange = new Exchange(
        { ...outgoing, url: url.replace(/#.*/, ""), headers },
        previous,
      );
      const incoming = await this.exchange(
        exchange,
        async () => {
          const block = (reason: string | undefined): void => this.block(url, origin, reason);
          // While any route is set, Playwright itself grants every preflight.
          if (cors && this.routes.isEmpty && this.context.routes.isEmpty)
            block(await cors.preflight({ ...outgoing, headers: own }, (each) => this.ask(each)));
          // Playwright shows a route only the first request of a chain.
          const answer = await this.answer(exchange, !previous, initiator.signal);
          if (hasCookies) this.keepCookies(url, answer);
          if (hasCookies) await this.clearSiteData(url, answer);
          block(cors?.objection(answer));
          return answer;
        },
        initiator.signal,
      );
      const next = redirected(outgoing, incoming);
      if (next && redirect === "error") throw new NetworkFailure("net::ERR_FAILED");
      if (!next || redirect === "manual") {
        const { "set-cookie": _, ...readable } =
          cors?.exposed(incoming.headers) ?? incoming.headers;
        const type = next ? "opaqueredirect" : cors ? "cors" : isForeign ? "opaque" : "basic";
        return {
          ...incoming,
          headers: readable,
          url,
          type,
          outgoing,
          isRedirected: !!previous,
          exchange,
        };
      }
      if (isForeign && originOf(next.url) !== originOf(url)) origin = "null";
      [outgoing, previous] = [next, exchange];
    }
    throw new NetworkFailure("net::ERR_TOO_MANY_REDIRECTS");
  }

  /** A file for the runtime's own use, of which the test hears nothing. */
  async read(url: string): Promise<string> {
    const outgoing = { url, method: "GET", headers: {}, body: null, resourceType: "" };
    const { body } = await (url.startsWith("http") ? this.ask(outgoing) : readLocal(outgoing));
    return String(await body.bytes);
  }

  /** Undefined when the context is offline. */
  connect(url: string, protocols: string[], from: string): WebSocket | undefined {
    const { identity, isOffline, servers, cookies } = this.context;
    const headers = {
      ...identity,
      origin: originOf(from),
      ...cookieHeader(cookies.jar, url, from),
    };
    return isOffline ? undefined : servers.connect(url, protocols, headers);
  }

  private has(test: (outgoing: Outgoing, exchange: Exchange) => boolean): boolean {
    return [...this.inFlight.keys()].some((exchange) => test(exchange.outgoing, exchange));
  }

  private block(url: string, origin: string, reason: string | undefined): void {
    if (!reason) return;
    const text = `Access to '${url}' from origin '${origin}' has been blocked by CORS policy: ${reason}`;
    this.observer.logError(text);
    this.context.problems.push(text);
    throw new NetworkFailure("net::ERR_FAILED");
  }

  private keepCookies(url: string, { headers }: Incoming): void {
    for (const line of headers["set-cookie"]?.split("\n") ?? [])
      this.context.cookies.keep(line, url, true);
  }

  private async clearSiteData(url: string, { headers }: Incoming): Promise<void> {
    const kinds = headers["clear-site-data"] ?? "";
    const { origin, hostname } = new URL(url);
    if (/"(cookies|\*)"/.test(kinds))
      for (const domain of [hostname, `.${hostname}`]) await this.context.cookies.clear({ domain });
    if (/"(storage|\*)"/.test(kinds)) this.context.clearStorage(origin);
  }

  /** Tells the test of a request's progress. Resolves when its response has begun. */
  private async exchange(
    exchange: Exchange,
    answer: () => Promise<Incoming>,
    signal?: AbortSignal,
  ): Promise<Incoming> {
    const { observer, inFlight } = this;
    const { outgoing } = exchange;
    const log = (problem: string): void => observer.logError(`Failed to load resource: ${problem}`);
    const end = (failure?: string): void => {
      if (failure) exchange.fail(failure);
      if (!inFlight.delete(exchange)) return;
      this.lastActive = now();
      observer.emit(failure ? "requestfailed" : "requestfinished", exchange);
    };
    const aborted = new Promise<never>((_, reject) => {
      signal?.addEventListener("abort", () => {
        inFlight.get(exchange)?.abort(signal.reason);
        reject(new NetworkFailure("net::ERR_ABORTED"));
      });
    });
    inFlight.set(exchange, undefined);
    observer.emit("request", exchange);
    try {
      // In a browser, `click()` returns before the response comes, and tests count on that.
      const incoming = await Promise.race([answer(), aborted]).finally(() =>
        isFromScript(outgoing) ? observer.afterCurrentCall() : undefined,
      );
      const { status, body } = incoming;
      if (inFlight.has(exchange)) inFlight.set(exchange, body);
      else if (outgoing.resourceType !== "document") body.forsake();
      exchange.finish(incoming);
      observer.emit("response", exchange);
      body.bytes.then(
        () => end(),
        () => end("net::ERR_ABORTED"),
      );
      if (status >= 400)
        log(`the server responded with a status of ${status} (${STATUS_CODES[status] ?? ""})`);
      return incoming;
    } catch (error) {
      if (!(error instanceof NetworkFailure)) recordFailure(error);
      const { message } = error as Error;
      end(message);
      if (!signal?.aborted) log(message);
      throw error;
    }
  }

  private async answer(
    exchange: Exchange,
    isRouted: boolean,
    signal?: AbortSignal,
  ): Promise<Incoming> {
    const { outgoing } = exchange;
    const layers = isRouted ? [this.routes, this.context.routes] : [];
    // A browser is still loading code when `goto` returns, so a route added right after it is in time.
    if (isFromScript(outgoing) && !layers.some((routes) => routes.matches(outgoing.url)))
      await this.observer.afterCurrentCall();
    for (const routes of layers) {
      this.inRoutes.add(exchange);
      const decision = await routes
        .handle(exchange, (changed) => this.askForRoute(changed))
        .finally(() => this.inRoutes.delete(exchange));
      if (decision === "continue") break;
      if (decision !== "fallback") return decision;
    }
    return this.ask(outgoing, signal);
  }

  /** `route.fetch`, which follows redirects and keeps cookies. */
  private async askForRoute(first: Outgoing): Promise<Incoming> {
    for (let outgoing = first, count = 0; count <= MAX_REDIRECTS; count++) {
      const incoming = await this.ask(outgoing);
      this.keepCookies(outgoing.url, incoming);
      const next = redirected(outgoing, incoming);
      await incoming.body.bytes;
      if (!next) return incoming;
      const { cookie: _, ...headers } = next.headers;
      outgoing = {
        ...next,
        headers: { ...headers, ...cookieHeader(this.context.cookies.jar, next.url, "") },
      };
    }
    throw new NetworkFailure("net::ERR_TOO_MANY_REDIRECTS");
  }

  private async ask(outgoing: Outgoing, signal?: AbortSignal): Promise<Incoming> {
    const { isOffline, servers, options } = this.context;
    if (signal?.aborted) throw new NetworkFailure("net::ERR_ABORTED");
    if (isOffline) throw new NetworkFailure("net::ERR_INTERNET_DISCONNECTED");
    const incoming = await servers.ask(outgoing, signal);
    const { username, password, origin } = options.httpCredentials ?? {};
    const isChallenge =
      incoming.status === 401 && /^basic/i.test(incoming.headers["www-authenticate"] ?? "");
    if (!isChallenge || username === undefined || (origin && origin !== originOf(outgoing.url)))
      return incoming;
    const authorization = `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
    return servers.ask({ ...outgoing, headers: { ...outgoing.headers, authorization } }, signal);
  }
}
