/** `page.route` and `context.route`. */

import { recordFailure } from "../../base/current-run";
import { type Exchange, NetworkFailure } from "../../network/messages";
import type { Decision, Interceptor } from "../../network/network";
import { checkOptions } from "../unsupported-members";
import { urlMatches, type UrlPattern } from "../urls";
import type { ApiRequests } from "./api-requests";
import { disposable } from "./disposable";
import { requestOf } from "./request-response";
import { createRoute } from "./route";

type Handler = (route: object, request: object) => unknown;

interface Entry {
  pattern: UrlPattern;
  handler: Handler;
  times: number;
  ignoresErrors?: boolean;
}

function isSamePattern(a: UrlPattern, b: UrlPattern): boolean {
  return a === b || (a instanceof RegExp && b instanceof RegExp && String(a) === String(b));
}

export class Routes implements Interceptor {
  /** Newest first, the order in which handlers run. */
  private entries: Entry[] = [];
  private readonly running = new Set<Promise<unknown>>();
  private readonly baseURL: string | undefined;
  private readonly requests: ApiRequests;

  constructor(baseURL: string | undefined, requests: ApiRequests) {
    this.baseURL = baseURL;
    this.requests = requests;
  }

  get isEmpty(): boolean {
    return this.entries.every(({ times }) => times <= 0);
  }

  matches(url: string): boolean {
    return this.entries.some((entry) => this.applies(entry, url));
  }

  async handle(exchange: Exchange): Promise<Decision> {
    // Playwright aborts favicon requests while any route is set.
    if (!this.isEmpty && exchange.outgoing.url.endsWith("/favicon.ico"))
      throw new NetworkFailure("net::ERR_ABORTED");
    for (const entry of this.entries) {
      if (!this.entries.includes(entry) || !this.applies(entry, exchange.outgoing.url)) continue;
      entry.times--;
      const outcome = await this.ask(entry, exchange);
      if (outcome instanceof NetworkFailure) throw outcome;
      if (outcome !== "fallback") return outcome;
    }
    return "fallback";
  }

  members(): object {
    const unroute = async (pattern: UrlPattern, handler?: Handler): Promise<void> => {
      const isChosen = (entry: Entry): boolean =>
        isSamePattern(entry.pattern, pattern) && (!handler || handler === entry.handler);
      this.entries = this.entries.filter((entry) => !isChosen(entry));
    };
    return {
      route: async (pattern: UrlPattern, handler: Handler, options: { times?: number } = {}) => {
        checkOptions("route", options, ["times"]);
        // Throw for an invalid glob now, in the caller.
        if (typeof pattern === "string") urlMatches(this.baseURL, "", pattern);
        this.entries = [{ pattern, handler, times: options.times ?? Infinity }, ...this.entries];
        return disposable(() => unroute(pattern, handler));
      },
      unroute,
      unrouteAll: async ({ behavior = "default" } = {}) => {
        for (const entry of this.entries) entry.ignoresErrors = behavior === "ignoreErrors";
        this.entries = [];
        if (behavior === "wait") await Promise.all(this.running);
      },
    };
  }

  private applies({ pattern, times }: Entry, url: string): boolean {
    return times > 0 && urlMatches(this.baseURL, url, pattern);
  }

  /** Resolves when the handler has decided, which may be long after it has returned. */
  private ask(entry: Entry, exchange: Exchange): Promise<Decision | NetworkFailure> {
    return new Promise((resolve) => {
      const route = createRoute(exchange, this.requests, resolve);
      // A handler may contain assertions, so its error fails the test, whatever happens to the request.
      const run: Promise<unknown> = (async () => entry.handler(route, requestOf(exchange)))()
        .catch((error: unknown) => entry.ignoresErrors || recordFailure(error))
        .finally(() => this.running.delete(run));
      this.running.add(run);
    });
  }
}
