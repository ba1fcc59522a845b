/** The path of each request of a page: its routes, its context's routes, then a server. */

import { resolveObjectURL } from "node:buffer";

import type { WebSocket } from "ws";

import type { Cookies, Sender } from "./cookies";
import { Cors } from "./cors";
import { browserHeaders, originOf } from "./headers";
import { isMixedContent, isolationFailure, upgraded } from "./isolation";
import {
  Body,
  Exchange,
  type HeaderMap,
  type Incoming,
  type Initiator,
  lowerCased,
  NetworkFailure,
  type Outgoing,
} from "./messages";
import { MAX_REDIRECTS, redirected } from "./redirects";
import type { Servers } from "./servers";
import { withStaticFiles } from "./static-file-cache";
import { isFromScript, type Observer, Traffic } from "./in-flight-requests";

/** A route's response, or where the request goes next: to the network, or to the next route. */
export type Decision = Incoming | "continue" | "fallback";

/** The test's routes. */
export interface Interceptor {
  readonly isEmpty: boolean;
  matches(url: string): boolean;
  handle(exchange: Exchange): Promise<Decision>;
}

/** What the pages of one browser context share. */
export interface NetworkContext {
  readonly cookies: Cookies;
  readonly servers: Servers;
  readonly routes: Interceptor;
  /** The headers that identify the browser, such as User-Agent. */
  readonly identity: HeaderMap;
  readonly extraHeaders: HeaderMap;
  readonly isOffline: boolean;
  readonly options: { httpCredentials?: { username: string; password: string; origin?: string } };
  /** The pages' problems, shown when a test fails. */
  readonly problems: string[];
  clearStorage(origin: string): void;
}

/** The final response of a redirect chain, with only the headers that the page may read. */
export interface Received extends Incoming {
  url: string;
  type: ResponseType;
  /** The last request of the chain. */
  outgoing: Outgoing;
  isRedirected: boolean;
  /** Null for a data: or blob: URL. */
  exchange: Exchange | null;
}

/** The content of a data: or blob: URL, which needs no request. */
async function readLocal(outgoing: Outgoing): Promise<Received> {
  const { url } = outgoing;
  // Resolve the blob synchronously, since apps revoke its URL right after use.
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

export class Network extends Traffic {
  extraHeaders: HeaderMap = {};
  /** The current document's referrer policy. */
  referrerPolicy = "";
  /** For a frame: gives the address of the outermost page. */
  top: (() => string) | undefined;
  private readonly context: NetworkContext;
  private readonly routes: Interceptor;
  private readonly preloaded = new Map<string, Promise<Received>>();

  constructor(context: NetworkContext, routes: Interceptor, observer: Observer) {
    super(observer, context.servers.failed);
    this.context = context;
    this.routes = routes;
  }

  get unusedPreloads(): string[] {
    return Array.from(this.preloaded.keys(), (key) => key.split("\n")[0]);
  }

  override abandon(): void {
    super.abandon();
    this.preloaded.clear();
  }

  /** Reports something that a browser blocks, on the console and in a failure's output. */
  logError(text: string): void {
    this.observer.logError(text);
    this.context.problems.push(text);
  }

  refuse(text: string, failure = "net::ERR_FAILED"): never {
    this.logError(text);
    throw new NetworkFailure(failure);
  }

  async send(first: Outgoing, initiator: Initiator): Promise<Received> {
    const { guard, mode, credentials, destination = first.resourceType } = initiator;
    const url = upgraded(first, initiator);
    const isRemote = url.startsWith("http");
    if (guard?.allows(url, destination, initiator) === false) {
      const refuse = (): Promise<never> => Promise.reject(new NetworkFailure("csp"));
      // The test sees an element's blocked request fail. A script's blocked request emits no event.
      const isSeen = isRemote && !isFromScript(first) && destination !== "worker";
      return isSeen ? this.exchange(new Exchange(first), refuse, initiator).then(refuse) : refuse();
    }
    if (!isRemote) return readLocal(first);
    const key = [url, first.method, destination.replace("xhr", "fetch"), mode, credentials].join(
      "\n",
    );
    const received = this.preloaded.get(key) ?? this.follow({ ...first, url }, initiator);
    if (initiator.isPreload) this.preloaded.set(key, received);
    else this.preloaded.delete(key);
    return received;
  }

  /** The Fetch standard's algorithm: cookies, CORS and redirects. */
  private async follow(first: Outgoing, initiator: Initiator): Promise<Received> {
    const { from, mode, credentials, guard, redirect = "follow" } = initiator;
    const { cookies, identity, extraHeaders } = this.context;
    const referrerPolicy = initiator.referrerPolicy || this.referrerPolicy;
    let origin = originOf(from);
    let isForeign = false;
    let previous: Exchange | undefined;
    /** The headers that a route has changed, which apply to the whole redirect chain. */
    let overrides: Record<string, string | undefined> = {};
    for (let outgoing = first, count = 0; count <= MAX_REDIRECTS; count++) {
      const { url } = outgoing;
      isForeign ||= mode !== "navigate" && originOf(url) !== originOf(from);
      if (isForeign && mode === "same-origin") throw new NetworkFailure("net::ERR_FAILED");
      const cors = isForeign && mode === "cors" ? new Cors(origin, credentials) : undefined;
      const isBare = mode === "no-cors" && guard?.embedderPolicy.startsWith("credentialless");
      const hasCookies = isForeign ? credentials === "include" && !isBare : credentials !== "omit";
      const own = { ...outgoing.headers, ...extraHeaders, ...this.extraHeaders };
      const isTab = mode === "navigate" && !initiator.isFrame;
      const sender = isTab ? { from, navigation: outgoing.method } : { from, top: this.top?.() };
      const cookie = (): HeaderMap => (hasCookies ? cookies.header(url, sender) : {});
      const headers = lowerCased({
        ...identity,
        ...browserHeaders(outgoing, initiator, origin, referrerPolicy),
        ...own,
        ...overrides,
        ...cookie(),
      });
      const exchange = new Exchange(
        { ...outgoing, url: url.replace(/#.*/, ""), headers },
        previous,
      );
      const block = (reason: string | undefined): void => {
        if (!reason) return;
        const kind = { xhr: "XMLHttpRequest", stylesheet: "CSS stylesheet" }[first.resourceType];
        this.refuse(
          `Access to ${kind ?? first.resourceType} at '${url}' from origin '${origin}' has been blocked by CORS policy: ${reason}`,
        );
      };
      const ask = async (): Promise<Incoming> => {
        const sent = exchange.outgoing;
        if (sent.headers !== headers) {
          const { cookie: _, ...changed } = sent.headers;
          const names = Object.keys({ ...headers, ...changed });
          overrides = Object.fromEntries(
            names
              .filter((name) => headers[name] !== changed[name])
              .map((name) => [name, changed[name]]),
          );
          sent.headers = { ...changed, ...cookie() };
          const kept = Object.entries(outgoing.headers).filter(([name]) => name in changed);
          outgoing = { ...outgoing, headers: Object.fromEntries(kept) };
        }
        sent.headers = { ...sent.headers, host: new URL(sent.url).host, connection: "keep-alive" };
        const answer = await this.askCache(sent, initiator);
        const failure =
          isForeign && mode === "no-cors" && (await isolationFailure(sent, initiator, answer));
        if (!failure) return answer;
        if (hasCookies) this.keepCookies(url, answer, sender);
        answer.body.discard();
        throw new NetworkFailure(failure);
      };
      const incoming = await this.exchange(
        exchange,
        async () => {
          const kind = initiator.destination ?? first.resourceType;
          if (previous && guard?.allows(url, kind, initiator, true) === false)
            throw new NetworkFailure("csp");
          if (!isTab && isMixedContent(url, from))
            this.refuse(
              `Mixed Content: The page at '${from}' was loaded over HTTPS, but requested an insecure resource '${url}'.`,
              "mixed-content",
            );
          // While any route is set, Playwright itself grants every preflight.
          if (cors && !this.isRouting)
            block(await cors.preflight({ ...outgoing, headers: own }, (each) => this.ask(each)));
          // Playwright shows a route only the first request of a chain.
          const answer = (await this.route(exchange, !previous)) ?? (await ask());
          if (hasCookies) this.keepCookies(url, answer, sender);
          if (hasCookies) await this.clearSiteData(url, answer);
          block(cors?.objection(answer));
          return answer;
        },
        initiator,
      );
      const { method, body } = exchange.outgoing;
      const next = redirected({ ...outgoing, method, body }, incoming);
      if (next && redirect === "error") throw new NetworkFailure("net::ERR_FAILED");
      if (!next || redirect === "manual") {
        const { "set-cookie": _, ...readable } =
          cors?.exposed(incoming.headers) ?? incoming.headers;
        const type = next ? "opaqueredirect" : cors ? "cors" : isForeign ? "opaque" : "basic";
        const isRedirected = !!previous;
        return { ...incoming, headers: readable, url, type, outgoing, isRedirected, exchange };
      }
      initiator.checkRedirect?.(next.url);
      if (isForeign && originOf(next.url) !== originOf(url)) origin = "null";
      [outgoing, previous] = [next, exchange];
    }
    throw new NetworkFailure("net::ERR_TOO_MANY_REDIRECTS");
  }

  /** Fetches a file for the runtime's own use, without emitting events to the test. */
  async read(url: string): Promise<string> {
    const outgoing = { url, method: "GET", headers: {}, body: null, resourceType: "" };
    const { body } = await (url.startsWith("http") ? this.ask(outgoing) : readLocal(outgoing));
    return String(await body.bytes);
  }

  /** Undefined when the context is offline. */
  connect(url: string, protocols: string[], from: string): WebSocket | undefined {
    const { identity, isOffline, servers, cookies } = this.context;
    if (isOffline) return undefined;
    const cookie = cookies.header(url, { from, top: this.top?.() });
    const socket = servers.connect(url, protocols, {
      ...identity,
      origin: originOf(from),
      ...cookie,
    });
    this.observer.socket?.(url, socket);
    return socket;
  }

  private get isRouting(): boolean {
    return !this.routes.isEmpty || !this.context.routes.isEmpty;
  }

  private keepCookies(url: string, { headers }: Incoming, sender?: Sender): void {
    for (const line of headers["set-cookie"]?.split("\n") ?? [])
      this.context.cookies.keep(line, url, true, sender);
  }

  private async clearSiteData(url: string, { headers }: Incoming): Promise<void> {
    const kinds = headers["clear-site-data"] ?? "";
    const { origin, hostname } = new URL(url);
    if (/"(cookies|\*)"/.test(kinds))
      for (const domain of [hostname, `.${hostname}`]) await this.context.cookies.clear({ domain });
    if (/"(cache|\*)"/.test(kinds)) this.context.servers.cache.clear(origin);
    if (/"(storage|\*)"/.test(kinds)) this.context.clearStorage(origin);
  }

  /** Resolves to a route's response, if one gives any. */
  private async route(exchange: Exchange, isRouted: boolean): Promise<Incoming | undefined> {
    const { outgoing } = exchange;
    const layers = isRouted ? [this.routes, this.context.routes] : [];
    // A browser is still loading code when `goto` returns, so a route added right after `goto` still applies.
    if (isFromScript(outgoing) && !layers.some((routes) => routes.matches(outgoing.url)))
      await this.observer.afterCurrentCall();
    for (const routes of layers) {
      this.inRoutes.add(exchange);
      const decision = await routes.handle(exchange).finally(() => this.inRoutes.delete(exchange));
      if (decision === "continue") break;
      if (decision !== "fallback") return decision;
    }
    return undefined;
  }

  private askCache(
    outgoing: Outgoing,
    { cache = "default", signal }: Initiator,
  ): Promise<Incoming> {
    const { servers, options } = this.context;
    const ask = (each: Outgoing): Promise<Incoming> => this.ask(each, signal);
    // Playwright switches the cache off while it intercepts requests.
    const isOff = this.isRouting || options.httpCredentials;
    return servers.cache.fetch(outgoing, isOff ? "no-store" : cache, ask);
  }

  private async ask(outgoing: Outgoing, signal?: AbortSignal): Promise<Incoming> {
    const { isOffline, servers, options } = this.context;
    if (signal?.aborted) throw new NetworkFailure("net::ERR_ABORTED");
    if (isOffline) throw new NetworkFailure("net::ERR_INTERNET_DISCONNECTED");
    const incoming = await withStaticFiles(outgoing, (each) => servers.ask(each, signal));
    const { username, password, origin } = options.httpCredentials ?? {};
    const isChallenge =
      incoming.status === 401 && /^basic/i.test(incoming.headers["www-authenticate"] ?? "");
    if (!isChallenge || username === undefined || (origin && origin !== originOf(outgoing.url)))
      return incoming;
    const authorization = `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
    return servers.ask({ ...outgoing, headers: { ...outgoing.headers, authorization } }, signal);
  }
}
