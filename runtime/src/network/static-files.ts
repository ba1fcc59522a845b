/**
 * The static files that any context of this process has fetched. The server is still asked each time, with the
 * file's ETag, and a 304 stands for the whole response. So no test gets a file that the server would not give it.
 */

import { LRUCache } from "lru-cache";

import { Body, type Incoming, type Outgoing } from "./messages";

const STATIC_TYPES = /^(script|stylesheet|font|image)$/;
/** A mock server may give a short one, such as "v1", to one content after another. */
const DERIVED_ETAG = /^(W\/)?".{8,}"$/;

/** By the whole request: a 304 says nothing of the headers that another cookie or language would get. */
const files = new LRUCache<string, Omit<Incoming, "body"> & { bytes: Buffer }>({
  maxSize: 64e6,
  sizeCalculation: ({ bytes }, key) => bytes.length + key.length,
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

export async function withStaticFiles(
  outgoing: Outgoing,
  ask: (outgoing: Outgoing) => Promise<Incoming>,
): Promise<Incoming> {
  const { url, method, headers, resourceType } = outgoing;
  const isConditional = Object.keys(headers).some((name) => /^(if-|range$)/.test(name));
  if (method !== "GET" || isConditional || !STATIC_TYPES.test(resourceType)) return ask(outgoing);
  // Which module imports a file first is a matter of timing.
  const referer = headers.referer && URL.parse(headers.referer)?.origin;
  const key = JSON.stringify([url, { ...headers, referer }]);
  const file = files.get(key);
  const condition = file && { "if-none-match": file.headers.etag };
  const incoming = await ask({ ...outgoing, headers: { ...headers, ...condition } });
  if (file && incoming.status === 304) {
    const { "content-length": _, "content-type": __, ...renewed } = incoming.headers;
    const { bytes, ...head } = file;
    return { ...head, headers: { ...head.headers, ...renewed }, body: new Body(bytes) };
  }
  const { body, ...head } = incoming;
  if (isReusable(incoming))
    body.bytes.then(
      (bytes) => files.set(key, { ...head, bytes }),
      () => {},
    );
  return incoming;
}
