/** Playwright's Request and Response. */

import {
  decode,
  type Exchange,
  type HeaderMap,
  type Incoming,
  lowerCased,
  mediaType,
  type Outgoing,
} from "../../network/messages";
import { guarded } from "../unsupported-members";

interface Header {
  name: string;
  value: string;
}

/** The frame that made a request, and the request's timing. */
interface Source {
  frame(): object;
  /** Whether the document that received the response is gone, which discards the body. */
  isGone(): boolean;
  times: { start: number; response?: number; end?: number };
}

export const sources = new WeakMap<Exchange, Source>();
const requests = new WeakMap<Exchange, object>();
const responses = new WeakMap<Exchange, object>();

function listOf(headers: HeaderMap, raw?: string[]): Header[] {
  if (raw) return raw.flatMap((name, at) => (at % 2 ? [] : [{ name, value: raw[at + 1] ?? "" }]));
  return Object.entries(headers).flatMap(([name, values]) =>
    values.split("\n").map((value) => ({ name, value })),
  );
}

/** `later` gives the headers that only the async methods, such as `allHeaders()`, report. */
function headerMembers(early: () => Header[], later: () => Header[] = () => []): object {
  const list = (): Header[] => [...early(), ...later()];
  const values = (wanted: string): string[] =>
    list().flatMap(({ name, value }) =>
      name.toLowerCase() === wanted.toLowerCase() ? [value] : [],
    );
  const joined = (name: string): string =>
    values(name).join(/^set-cookie$/i.test(name) ? "\n" : ", ");
  const all = (): HeaderMap =>
    Object.fromEntries(list().map(({ name }) => [name.toLowerCase(), joined(name)]));
  return {
    headers: () =>
      Object.fromEntries(
        Object.entries(all()).filter(
          ([name]) => name !== "set-cookie" && !later().some((each) => each.name === name),
        ),
      ),
    allHeaders: async () => all(),
    headersArray: async () => list(),
    headerValue: async (name: string) => (values(name).length ? joined(name) : null),
    headerValues: async (name: string) => values(name),
  };
}

function parseBody({ body, headers }: Outgoing): unknown {
  if (!body?.length) return null;
  if (headers["content-type"]?.includes("application/x-www-form-urlencoded"))
    return Object.fromEntries(new URLSearchParams(String(body)));
  try {
    return JSON.parse(String(body));
  } catch {
    throw new Error(`POST data is not a valid JSON object: ${String(body)}`);
  }
}

function responseView(exchange: Exchange, incoming: Incoming): object {
  const { status, headers, rawHeaders } = incoming;
  // Only a server's response has raw headers. Chromium does not report the cookies that a route sets.
  const { "set-cookie": _, ...withoutCookies } = headers;
  const isPage =
    !!rawHeaders &&
    exchange.outgoing.resourceType === "document" &&
    /^(text\/html)?$/.test(mediaType(headers));
  let bytes: Promise<Buffer> | undefined;
  const body = async (): Promise<Buffer> => {
    if (status >= 300 && status < 400 && status !== 304)
      throw new Error("Response body is unavailable for redirect responses");
    if (!bytes && sources.get(exchange)?.isGone())
      throw new Error(
        "Response body is not available for a response that was navigated away from.",
      );
    // Chromium stores a document's body as decoded text.
    const asText = (raw: Buffer): Buffer =>
      Buffer.from(decode(raw, { "content-type": "text/html", ...headers }));
    // A copy, since other pages get the same bytes.
    return (bytes ??= incoming.body.bytes.then(isPage ? asText : (own) => Buffer.from(own)));
  };
  return guarded("response", {
    ...headerMembers(() => listOf(withoutCookies, rawHeaders)),
    url: () => exchange.outgoing.url,
    status: () => status,
    statusText: () => incoming.statusText ?? "",
    ok: () => status >= 200 && status < 300,
    body,
    text: async () => String(await body()),
    json: async () => JSON.parse(String(await body())),
    finished: () =>
      incoming.body.bytes.then(
        () => new Promise((resolve) => setImmediate(resolve, null)),
        (error: unknown) => error,
      ),
    request: () => requestOf(exchange),
    frame: () => sources.get(exchange)?.frame(),
    fromServiceWorker: () => false,
    ...(exchange.outgoing.url.startsWith("http:") && {
      httpVersion: async () => "HTTP/1.1",
      securityDetails: async () => null,
    }),
  });
}

/** Connection phases have no timing, as for a reused connection. */
function timingOf({ times: { start, response, end } }: Source): object {
  const since = (time?: number): number => (time === undefined ? -1 : time - start);
  const untimed = "domainLookupStart domainLookupEnd connectStart secureConnectionStart connectEnd";
  return {
    startTime: performance.timeOrigin + start,
    ...Object.fromEntries(untimed.split(" ").map((name) => [name, -1])),
    requestStart: response === undefined ? -1 : 0,
    responseStart: since(response),
    responseEnd: since(end),
  };
}

function requestView(exchange: Exchange): object {
  const { outgoing, redirectedFrom } = exchange;
  const { body: own } = outgoing;
  const body = (): Buffer | null =>
    outgoing.isBlob || (outgoing.body === own && !own?.length) ? null : outgoing.body;
  return guarded("request", {
    ...headerMembers(
      () => listOf(outgoing.headers),
      () =>
        exchange.incoming && !exchange.incoming.rawHeaders
          ? []
          : listOf({ host: new URL(outgoing.url).host, connection: "keep-alive" }),
    ),
    url: () => outgoing.url,
    method: () => outgoing.method,
    resourceType: () => outgoing.resourceType,
    isNavigationRequest: () => outgoing.resourceType === "document",
    postData: () => body()?.toString() ?? null,
    postDataBuffer: body,
    postDataJSON: () => parseBody({ ...outgoing, body: body() }),
    failure: () => (exchange.errorText ? { errorText: exchange.errorText } : null),
    response: () => exchange.settled.then(() => responseOf(exchange)),
    existingResponse: () => responseOf(exchange),
    redirectedFrom: () => (redirectedFrom ? requestOf(redirectedFrom) : null),
    redirectedTo: () => (exchange.redirectedTo ? requestOf(exchange.redirectedTo) : null),
    frame: () => sources.get(exchange)?.frame(),
    serviceWorker: () => null,
    timing: () => timingOf(sources.get(exchange)!),
  });
}

/** The same object each time, since tests compare them. */
export function requestOf(exchange: Exchange): object {
  if (!requests.has(exchange)) requests.set(exchange, requestView(exchange));
  return requests.get(exchange)!;
}

export function responseOf(exchange: Exchange | null | undefined): object | null {
  if (!exchange?.incoming) return null;
  if (!responses.has(exchange)) responses.set(exchange, responseView(exchange, exchange.incoming));
  return responses.get(exchange)!;
}

export function checkedHeaders(headers: HeaderMap): HeaderMap {
  for (const [name, value] of Object.entries(headers))
    if (value !== undefined && typeof value !== "string")
      throw new Error(
        `Expected value of header "${name}" to be String, but "${typeof value}" is found.`,
      );
  return lowerCased(headers);
}
