/** `page.route` and `context.route`. */

import { readFile } from "node:fs/promises";

import { lookup } from "mrmime";

import { recordFailure } from "../../base/running";
import {
  Body,
  type Exchange,
  type HeaderMap,
  type Incoming,
  lowerCased,
  NetworkFailure,
  type Outgoing,
} from "../../network/messages";
import type { Decision, Fetch, Interceptor } from "../../network/network";
import { checkOptions, guarded } from "../guard";
import { urlMatches, type UrlPattern } from "../urls";
import { responseView, requestOf } from "./request-response";

type Handler = (route: object, request: object) => unknown;

interface Changes {
  url?: string;
  method?: string;
  headers?: HeaderMap;
  postData?: unknown;
}

interface Fulfilment {
  status?: number;
  headers?: HeaderMap;
  contentType?: string;
  body?: string | Buffer;
  json?: unknown;
  path?: string;
  response?: { status(): number; headers(): HeaderMap; body(): Promise<Buffer> };
}

const CHANGES = ["url", "method", "headers", "postData"];
const ABORT_REASONS: Record<string, string> = {
  accessdenied: "ACCESS_DENIED",
  addressunreachable: "ADDRESS_UNREACHABLE",
  blockedbyclient: "BLOCKED_BY_CLIENT",
  blockedbyresponse: "BLOCKED_BY_RESPONSE",
  internetdisconnected: "INTERNET_DISCONNECTED",
  namenotresolved: "NAME_NOT_RESOLVED",
  timedout: "TIMED_OUT",
};

function changed(outgoing: Outgoing, { url, method, headers, postData }: Changes): Outgoing {
  const isRaw = typeof postData === "string" || Buffer.isBuffer(postData);
  return {
    ...outgoing,
    url: url ?? outgoing.url,
    method: method ?? outgoing.method,
    headers: headers ? lowerCased(headers) : outgoing.headers,
    body:
      postData === undefined
        ? outgoing.body
        : Buffer.from(isRaw ? postData : JSON.stringify(postData)),
  };
}

async function fulfilled({
  status,
  headers,
  contentType,
  body,
  json,
  path,
  response,
}: Fulfilment): Promise<Incoming> {
  if (json !== undefined && body !== undefined)
    throw new Error("Can specify either body or json parameters");
  const given = json === undefined ? body : JSON.stringify(json);
  const bytes = path ? await readFile(path) : Buffer.from(given ?? (await response?.body()) ?? "");
  const type =
    contentType ??
    (json ? "application/json" : path && (lookup(path) ?? "application/octet-stream"));
  return {
    status: status || response?.status() || 200,
    headers: {
      ...lowerCased(headers ?? response?.headers() ?? {}),
      ...(type && { "content-type": type }),
    },
    body: new Body(bytes),
  };
}

/** Playwright lets any origin read a routed response, unless the test has set that header itself. */
function withCors(incoming: Incoming, { url, headers: { origin } }: Outgoing): Incoming {
  if (
    !origin ||
    origin === new URL(url).origin ||
    "access-control-allow-origin" in incoming.headers
  )
    return incoming;
  const granted = {
    "access-control-allow-origin": origin,
    "access-control-allow-credentials": "true",
    vary: "Origin",
  };
  return { ...incoming, headers: { ...incoming.headers, ...granted } };
}

/** Resolves when the handler has decided, which may be long after it has returned. */
function decide(handler: Handler, exchange: Exchange, fetch: Fetch): Promise<Decision> {
  const { outgoing } = exchange;
  const request = requestOf(exchange);
  return new Promise((resolve, reject) => {
    let isHandled = false;
    const claim = (): void => {
      if (isHandled) throw new Error("Route is already handled!");
      isHandled = true;
    };
    const pass =
      (decision: "continue" | "fallback") =>
      async (changes: Changes = {}) => {
        checkOptions(`route.${decision}`, changes, CHANGES);
        claim();
        Object.assign(outgoing, changed(outgoing, changes));
        resolve(decision);
      };
    const route = guarded("route", {
      request: () => request,
      continue: pass("continue"),
      fallback: pass("fallback"),
      async fulfill(options: Fulfilment = {}) {
        checkOptions("route.fulfill", options, [
          "status",
          "headers",
          "contentType",
          "body",
          "json",
          "path",
          "response",
        ]);
        claim();
        resolve(withCors(await fulfilled(options), outgoing));
      },
      async abort(reason = "failed") {
        claim();
        const name =
          ABORT_REASONS[reason] ?? reason.toUpperCase().replace(/^CONNECTION/, "CONNECTION_");
        reject(new NetworkFailure(`net::ERR_${name}`));
      },
      async fetch(changes: Changes = {}) {
        checkOptions("route.fetch", changes, CHANGES);
        const sent = changed(outgoing, changes);
        return responseView(sent.url, await fetch(sent), request);
      },
    });
    // A handler may hold assertions: its error is the test's, whatever becomes of the request.
    void (async () => handler(route, request))().catch(recordFailure);
  });
}

interface Entry {
  pattern: UrlPattern;
  handler: Handler;
  times: number;
}

function isSamePattern(a: UrlPattern, b: UrlPattern): boolean {
  return a === b || (a instanceof RegExp && b instanceof RegExp && String(a) === String(b));
}

export class Routes implements Interceptor {
  /** Newest first, the order in which they are asked. */
  private entries: Entry[] = [];
  private readonly baseURL: string | undefined;

  constructor(baseURL: string | undefined) {
    this.baseURL = baseURL;
  }

  get isEmpty(): boolean {
    return this.entries.every(({ times }) => times <= 0);
  }

  matches(url: string): boolean {
    return this.entries.some(
      ({ pattern, times }) => times > 0 && urlMatches(this.baseURL, url, pattern),
    );
  }

  async handle(exchange: Exchange, fetch: Fetch): Promise<Decision> {
    for (const entry of this.entries) {
      if (entry.times <= 0 || !urlMatches(this.baseURL, exchange.outgoing.url, entry.pattern))
        continue;
      entry.times--;
      const decision = await decide(entry.handler, exchange, fetch);
      if (decision !== "fallback") return decision;
    }
    return "fallback";
  }

  members(): object {
    return {
      route: async (pattern: UrlPattern, handler: Handler, options: { times?: number } = {}) => {
        checkOptions("route", options, ["times"]);
        this.entries = [{ pattern, handler, times: options.times ?? Infinity }, ...this.entries];
      },
      unroute: async (pattern: UrlPattern, handler?: Handler) => {
        const isChosen = (entry: Entry): boolean =>
          isSamePattern(entry.pattern, pattern) && (!handler || handler === entry.handler);
        this.entries = this.entries.filter((entry) => !isChosen(entry));
      },
      unrouteAll: async () => void (this.entries = []),
    };
  }
}
