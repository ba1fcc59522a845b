/**
 * A process-wide cache of static files. Each use is revalidated with the file's ETag, and a 304 stands for the whole
 * response, so no test gets a file that the server would not send.
 */

import { LRUCache } from "lru-cache";

import { Body, type Incoming, type Outgoing } from "./messages";

const STATIC_TYPES = /^(script|stylesheet|font|image)$/;
/** A mock server may reuse a short ETag, such as "v1", for different contents. */
const DERIVED_ETAG = /^(W\/)?".{8,}"$/;

/** Keyed by the whole request: a 304 says nothing of the headers that another cookie or language would get. */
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
  // Use only the referrer's origin: which module imports a file first depends on timing.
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
