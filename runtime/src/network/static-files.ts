/**
 * The static files that any context of this process has fetched. The server is still asked each time, with the
 * file's ETag, and a 304 stands for the whole response. So no test gets a file that the server would not give it.
 */

import { LRUCache } from "lru-cache";

import { Body, type HeaderMap, type Incoming, type Outgoing } from "./messages";

interface StaticFile extends Omit<Incoming, "body"> {
  bytes: Buffer;
  /** The headers of the request that it answered. */
  request: HeaderMap;
}

const STATIC_TYPES = /^(script|stylesheet|font|image)$/;
/** A mock server may give a short one, such as "v1", to one content after another. */
const DERIVED_ETAG = /^(W\/)?".{8,}"$/;

const files = new LRUCache<string, StaticFile>({
  maxSize: 128e6,
  sizeCalculation: ({ bytes }) => bytes.length + 1000,
});

function isReusable({ status, headers }: Incoming): boolean {
  return (
    status === 200 &&
    DERIVED_ETAG.test(headers.etag ?? "") &&
    !headers["set-cookie"] &&
    !headers.vary?.includes("*") &&
    !headers["cache-control"]?.includes("no-store")
  );
}

function suits({ headers, request }: StaticFile, next: HeaderMap): boolean {
  const names = ["origin", ...(headers.vary?.toLowerCase().split(/[,\s]+/) ?? [])];
  if (headers["cache-control"]?.includes("private")) names.push("cookie", "authorization");
  return names.every((name) => request[name] === next[name]);
}

export async function withStaticFiles(
  outgoing: Outgoing,
  ask: (outgoing: Outgoing) => Promise<Incoming>,
): Promise<Incoming> {
  const { url, method, headers: request, resourceType } = outgoing;
  const isConditional = Object.keys(request).some((name) => /^(if-|range$)/.test(name));
  if (method !== "GET" || isConditional || !STATIC_TYPES.test(resourceType)) return ask(outgoing);
  const stored = files.get(url);
  const file = stored && suits(stored, request) ? stored : undefined;
  const condition = file && { "if-none-match": file.headers.etag };
  const incoming = await ask({ ...outgoing, headers: { ...request, ...condition } });
  if (file && incoming.status === 304) {
    const { "content-length": _, "content-type": __, ...renewed } = incoming.headers;
    const { status, statusText, rawHeaders, headers, bytes } = file;
    const body = new Body(bytes);
    return { status, statusText, rawHeaders, headers: { ...headers, ...renewed }, body };
  }
  const { body, ...head } = incoming;
  if (isReusable(incoming))
    body.bytes.then(
      (bytes) => files.set(url, { ...head, bytes, request }),
      () => {},
    );
  return incoming;
}
