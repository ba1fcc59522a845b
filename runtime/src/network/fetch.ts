/** A page's or worker's `fetch`, `Request` and `sendBeacon`. */

import { STATUS_CODES } from "node:http";

import { defineAll } from "../base/patch";
import { globalOnly } from "../base/webidl";
import type { Client } from "./client";
import { unsafeHeaders } from "./cors";
import { matchesIntegrity } from "./integrity";
import { toOutgoing } from "./messages";
import type { Received } from "./network";

const { Request: NodeRequest, Response: NodeResponse } = globalThis;
const WITHOUT_BODY = [101, 204, 205, 304];
const MAX_KEEPALIVE_BYTES = 65_536;
const FORBIDDEN_HEADER =
  /^(accept-(charset|encoding)|connection|content-length|cookie|date|dnt|host|keep-alive|origin|referer|te|upgrade|user-agent|via|proxy-.*|sec-.*)$/;

const withBlobs = new WeakSet<Request>();

/** Rejects as `fetch` does. If the page has closed, the promise never settles. */
export async function send(
  client: Client,
  request: Request,
  resourceType: string,
): Promise<Received> {
  const { mode, credentials, redirect, signal, cache, referrerPolicy, integrity } = request;
  const { url: from, guard } = client;
  const referrer = request.referrer === "about:client" ? from : request.referrer;
  const initiator = {
    from,
    guard,
    mode,
    credentials,
    redirect,
    signal,
    cache,
    referrer,
    referrerPolicy,
  };
  const never = new Promise<never>(() => {});
  if (client.closed.aborted) return never;
  try {
    const outgoing = await toOutgoing(request, resourceType);
    outgoing.isBlob = withBlobs.has(request);
    if (request.keepalive && Number(outgoing.body?.length) > MAX_KEEPALIVE_BYTES)
      throw new RangeError();
    const dropped = mode === "no-cors" ? unsafeHeaders(outgoing.headers) : [];
    for (const name of Object.keys(outgoing.headers))
      if (FORBIDDEN_HEADER.test(name) || dropped.includes(name)) delete outgoing.headers[name];
    signal.throwIfAborted();
    const received = await client.network.send(outgoing, initiator);
    if (integrity && !matchesIntegrity(integrity, await received.body.bytes, received.type))
      client.network.refuse(`Fetch API cannot load ${request.url}. SRI's integrity checks failed.`);
    // Keep the request alive: Node stops forwarding an abort once it is garbage-collected.
    void received.body.bytes.catch(() => request);
    return client.closed.aborted ? never : received;
  } catch {
    if (client.closed.aborted) return never;
    throw signal.aborted ? signal.reason : new client.window.TypeError("Failed to fetch");
  }
}

export function toResponse({ window }: Client, received: Received): Response {
  const { status, headers, body, type, url, isRedirected } = received;
  const { Promise: PagePromise, JSON: PageJSON } = window;
  const describe = (response: Response): Response => {
    const { text, clone } = NodeResponse.prototype;
    // Promises and JSON values belong to the page's realm, as in a browser.
    defineAll(response, {
      type,
      url: type === "opaque" ? "" : url.replace(/#.*/, ""),
      redirected: isRedirected,
      clone: () => describe(clone.call(response)),
      text: () => PagePromise.resolve(text.call(response)),
      json: () => PagePromise.resolve(text.call(response)).then(PageJSON.parse),
    });
    return response;
  };
  if (type.startsWith("opaque")) return describe(NodeResponse.error());
  const content = WITHOUT_BODY.includes(status) ? null : body.stream;
  const { statusText = STATUS_CODES[status] } = received;
  return describe(new NodeResponse(content, { status, statusText, headers }));
}

export function installFetch(client: Client): void {
  const { window } = client;
  const { Promise: PagePromise } = window;
  class Request extends NodeRequest {
    constructor(input: RequestInfo | URL, init?: RequestInit) {
      super(input instanceof NodeRequest ? input : new URL(String(input), client.baseURL), init);
      if (init?.body instanceof Blob) withBlobs.add(this);
    }
  }
  const fetchAs =
    (resourceType: string) =>
    (input: RequestInfo | URL, init?: RequestInit): Promise<Response> =>
      new PagePromise((resolve, reject) => {
        send(client, new Request(input, init), resourceType)
          .then((received) => toResponse(client, received))
          .then(resolve, reject);
      });
  defineAll(window, {
    Request,
    fetch: globalOnly(window, fetchAs("fetch"), (error) => PagePromise.reject(error)),
  });
  defineAll(window.navigator, {
    sendBeacon: (url: string, body?: BodyInit) =>
      !!fetchAs("ping")(url, { method: "POST", body, credentials: "include" }).catch(() => {}),
  });
}
