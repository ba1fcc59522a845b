/** A page's in-flight requests, and the events that the test receives for them. */

import { STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

import type { WebSocket } from "ws";

import { recordFailure } from "../base/current-run";
import { now } from "../base/timing";
import {
  type Body,
  type Exchange,
  type Incoming,
  type Initiator,
  NetworkFailure,
  type Outgoing,
} from "./messages";

export interface Observer {
  emit(
    event: "request" | "response" | "requestfinished" | "requestfailed",
    exchange: Exchange,
  ): void;
  /** Writes to the page's console, as Chromium does for a request that fails. */
  logError(text: string): void;
  socket?(url: string, socket: WebSocket): void;
  /** Resolves once the test's current call has returned. */
  afterCurrentCall(): Promise<void>;
}

const HEAD_START = 200;
/** Chromium aborts the body of an error response for these destinations. */
const ABORTED_ON_ERROR = /^(script|stylesheet|font|prefetch|object|drawing)$/;

export function isFromScript({ resourceType }: Outgoing): boolean {
  return ["fetch", "xhr", "eventsource"].includes(resourceType);
}

export class Traffic {
  protected readonly observer: Observer;
  protected readonly inRoutes = new Set<Exchange>();
  private readonly overdue = new WeakSet<Exchange>();
  /** Each in-flight request, with its body once the response has begun. */
  private readonly inFlight = new Map<Exchange, Body | undefined>();
  private readonly failed: Set<string>;

  constructor(observer: Observer, failed: Set<string>) {
    this.observer = observer;
    this.failed = failed;
  }

  /** Whether a route of the test is blocking a script or style sheet that the page has requested. */
  get isRouteDelayingCode(): boolean {
    return this.has(
      ({ resourceType }, each) =>
        /^(script|stylesheet)$/.test(resourceType) && this.inRoutes.has(each),
    );
  }

  get isIdle(): boolean {
    return !this.inFlight.size;
  }

  /** The unfinished requests, for a failure's output. */
  get pending(): string[] {
    return [...this.inFlight.keys()]
      .filter(({ outgoing }) => outgoing.resourceType !== "eventsource")
      .map(
        (each) =>
          `${each.outgoing.method} ${each.outgoing.url}${this.inRoutes.has(each) ? " (in a route's handler)" : ""}`,
      );
  }

  /** Waits briefly for the matching requests, which would finish during a browser's slower steps. */
  async catchUp(matters: (outgoing: Outgoing) => boolean): Promise<void> {
    const isAwaited = (outgoing: Outgoing, exchange: Exchange): boolean =>
      matters(outgoing) && !this.inRoutes.has(exchange);
    for (const end = now() + HEAD_START; this.has(isAwaited) && now() < end; ) await sleep(2);
  }

  /** Like `catchUp`, for fetch and XHR requests and their follow-up requests. Waits for each only once. */
  async awaitAnswers(respond: () => Promise<void>): Promise<void> {
    const start = now();
    const isDue = ({ resourceType }: Outgoing, exchange: Exchange): boolean =>
      /^(fetch|xhr)$/.test(resourceType) &&
      !this.overdue.has(exchange) &&
      now() - start < (this.inRoutes.has(exchange) ? HEAD_START / 4 : HEAD_START);
    while (this.has(isDue)) {
      while (this.has(isDue)) await sleep(2);
      await respond();
    }
    for (const exchange of this.inFlight.keys()) this.overdue.add(exchange);
  }

  /** Aborts the requests of a closed document. */
  abandon(): void {
    for (const body of this.inFlight.values()) body?.discard();
    this.inFlight.clear();
  }

  /** Emits a request's events to the test. Resolves when the response has begun. */
  protected async exchange(
    exchange: Exchange,
    answer: () => Promise<Incoming>,
    { signal, destination = exchange.outgoing.resourceType }: Initiator,
  ): Promise<Incoming> {
    const { observer, inFlight } = this;
    const { outgoing } = exchange;
    const log = (problem: string | number, text = problem): void => {
      this.failed.add(`${outgoing.method} ${outgoing.url}: ${problem}`);
      // CSP and mixed content log their own messages, and ORB logs none.
      if (!/^(csp|mixed-content)$|ORB$/.test(`${problem}`))
        observer.logError(`Failed to load resource: ${text}`);
    };
    const end = (failure?: string): void => {
      if (failure) exchange.fail(failure);
      if (!inFlight.delete(exchange)) return;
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
      else if (outgoing.resourceType !== "document") body.discard();
      exchange.finish(incoming);
      observer.emit("response", exchange);
      const isCut = status >= 400 && ABORTED_ON_ERROR.test(destination);
      body.bytes.then(
        () => end(isCut ? "net::ERR_ABORTED" : undefined),
        () => end("net::ERR_ABORTED"),
      );
      const statusText = incoming.statusText ?? STATUS_CODES[status] ?? "";
      if (status >= 400)
        log(status, `the server responded with a status of ${status} (${statusText})`);
      return incoming;
    } catch (error) {
      if (!(error instanceof NetworkFailure)) recordFailure(error);
      const { message } = error as Error;
      if (!signal?.aborted && inFlight.has(exchange)) log(message);
      end(message);
      throw error;
    }
  }

  private has(test: (outgoing: Outgoing, exchange: Exchange) => boolean): boolean {
    return [...this.inFlight.keys()].some((exchange) => test(exchange.outgoing, exchange));
  }
}
