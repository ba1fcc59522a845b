/** A context's HTTP cache. */

import CachePolicy from "http-cache-semantics";

import {
  Body,
  type HeaderMap,
  type Incoming,
  isWrite,
  NetworkFailure,
  type Outgoing,
} from "./messages";

interface Entry extends Omit<Incoming, "body"> {
  policy: CachePolicy;
  bytes: Buffer;
}

/** The request headers for each cache mode of `fetch`. */
const MODE_HEADERS: Partial<Record<RequestCache, HeaderMap>> = {
  "no-cache": { "cache-control": "max-age=0" },
  "no-store": { "cache-control": "no-cache", pragma: "no-cache" },
  reload: { "cache-control": "no-cache", pragma: "no-cache" },
};
const OWN_CONDITION = /^(if-|range$)/;

/** http-cache-semantics' policy, adjusted to match Chromium. */
function policyOf(request: Outgoing, { status, headers }: Omit<Incoming, "body">): CachePolicy {
  let control = headers["cache-control"]?.replaceAll("\n", ",") ?? "";
  // Chromium uses heuristic freshness only for a success, and caches a permanent redirect for ever.
  if (!/max-age/.test(control) && !headers.expires) {
    if ([300, 301, 308, 410].includes(status)) control += ",max-age=31536000";
    else if (status > 203 || control.includes("must-revalidate")) control += ",max-age=0";
  }
  // With this directive, the library would revalidate even a fresh response.
  control = control.replace("must-revalidate", "");
  if (headers.pragma?.includes("no-cache")) control += ",no-cache";
  const response = { status, headers: { ...headers, "cache-control": control } };
  return new CachePolicy(request, response, { shared: false, immutableMinTimeToLive: 0 });
}

function served({ policy: _, bytes, ...entry }: Entry): Incoming {
  return { ...entry, body: new Body(bytes) };
}

export class HttpCache {
  private readonly entries = new Map<string, Entry>();

  clear(origin: string): void {
    for (const url of this.entries.keys())
      if (url.startsWith(`${origin}/`)) this.entries.delete(url);
  }

  async fetch(
    first: Outgoing,
    mode: RequestCache,
    ask: (outgoing: Outgoing) => Promise<Incoming>,
  ): Promise<Incoming> {
    const { url, method } = first;
    const outgoing = { ...first, headers: { ...MODE_HEADERS[mode], ...first.headers } };
    const isConditional = Object.keys(first.headers).some((name) => OWN_CONDITION.test(name));
    if (method !== "GET" || mode === "no-store" || isConditional) {
      const incoming = await ask(outgoing);
      if (isWrite(method) && incoming.status < 400) this.entries.delete(url);
      return incoming;
    }
    const entry = mode === "reload" ? undefined : this.entries.get(url);
    if (entry && /^(force-cache|only-if-cached)$/.test(mode)) return served(entry);
    if (mode === "only-if-cached") throw new NetworkFailure("net::ERR_CACHE_MISS");
    if (!entry || mode !== "default") return this.update(outgoing, ask, entry);
    const { response, revalidation } = entry.policy.evaluateRequest(outgoing);
    if (!response || (revalidation && first.resourceType === "document"))
      return this.update(outgoing, ask, entry);
    // `stale-while-revalidate`.
    if (revalidation) this.update(outgoing, ask, entry).catch(() => {});
    return served(entry);
  }

  private async update(
    outgoing: Outgoing,
    ask: (outgoing: Outgoing) => Promise<Incoming>,
    entry?: Entry,
  ): Promise<Incoming> {
    const conditions = Object.entries(entry?.policy.revalidationHeaders(outgoing) ?? {}).filter(
      ([name]) => name.startsWith("if-"),
    );
    const headers = { ...outgoing.headers, ...(Object.fromEntries(conditions) as HeaderMap) };
    let incoming = await ask({ ...outgoing, headers });
    if (entry && incoming.status === 304) {
      const { "content-length": _, "content-type": __, ...renewed } = incoming.headers;
      incoming = served({ ...entry, headers: { ...entry.headers, ...renewed } });
    }
    const { body, ...rest } = incoming;
    const { "set-cookie": _, ...kept } = incoming.headers;
    const policy = policyOf(outgoing, incoming);
    this.entries.delete(outgoing.url);
    if (policy.storable() && !kept["content-type"]?.includes("event-stream"))
      body.bytes.then(
        (bytes) => this.entries.set(outgoing.url, { ...rest, headers: kept, policy, bytes }),
        () => {},
      );
    return incoming;
  }
}
