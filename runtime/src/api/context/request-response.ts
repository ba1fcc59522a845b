/** Playwright's Request and Response. */

import { STATUS_CODES } from "node:http";

import type { Exchange, HeaderMap, Incoming, Outgoing } from "../../network/messages";
import { guarded } from "../guard";

const requests = new WeakMap<Exchange, object>();
const responses = new WeakMap<Exchange, object>();

function headerMembers(headers: () => HeaderMap): object {
  return {
    headers: () => ({ ...headers() }),
    allHeaders: async () => ({ ...headers() }),
    headersArray: async () => Object.entries(headers()).map(([name, value]) => ({ name, value })),
    headerValue: async (name: string) => headers()[name.toLowerCase()] ?? null,
  };
}

function parseBody({ body, headers }: Outgoing): unknown {
  if (!body?.length) return null;
  const isForm = headers["content-type"]?.includes("application/x-www-form-urlencoded");
  return isForm ? Object.fromEntries(new URLSearchParams(String(body))) : JSON.parse(String(body));
}

export function responseView(url: string, incoming: Incoming, request: object): object {
  const { status, body } = incoming;
  return guarded("response", {
    ...headerMembers(() => incoming.headers),
    url: () => url,
    status: () => status,
    statusText: () => STATUS_CODES[status] ?? "",
    ok: () => status >= 200 && status < 300,
    body: () => body.bytes,
    text: async () => String(await body.bytes),
    json: async () => JSON.parse(String(await body.bytes)),
    finished: () =>
      body.bytes.then(
        () => null,
        (error: unknown) => error,
      ),
    request: () => request,
  });
}

function requestView(exchange: Exchange): object {
  const { outgoing, redirectedFrom } = exchange;
  return guarded("request", {
    ...headerMembers(() => outgoing.headers),
    url: () => outgoing.url,
    method: () => outgoing.method,
    resourceType: () => outgoing.resourceType,
    isNavigationRequest: () => outgoing.resourceType === "document",
    postData: () => (outgoing.body?.length ? String(outgoing.body) : null),
    postDataBuffer: () => outgoing.body,
    postDataJSON: () => parseBody(outgoing),
    failure: () => (exchange.errorText ? { errorText: exchange.errorText } : null),
    response: () => exchange.settled.then(() => responseOf(exchange)),
    redirectedFrom: () => (redirectedFrom ? requestOf(redirectedFrom) : null),
    redirectedTo: () => (exchange.redirectedTo ? requestOf(exchange.redirectedTo) : null),
  });
}

/** The same object each time, since tests compare them. */
export function requestOf(exchange: Exchange): object {
  if (!requests.has(exchange)) requests.set(exchange, requestView(exchange));
  return requests.get(exchange)!;
}

export function responseOf(exchange: Exchange | null): object | null {
  if (!exchange?.incoming) return null;
  if (!responses.has(exchange))
    responses.set(
      exchange,
      responseView(exchange.outgoing.url, exchange.incoming, requestOf(exchange)),
    );
  return responses.get(exchange)!;
}
