/** The document that a browser makes of a response. */

import { approximate } from "../base/capabilities";
import { unsupported } from "../base/errors";
import { within } from "../base/timing";
import { decode, encodingOf, type HeaderMap, mediaType, NetworkFailure } from "../network/messages";
import type { Received } from "../network/network";
import type { ResponseTiming } from "../platform/performance";

export interface Content {
  html: string;
  encoding?: string;
  headers?: HeaderMap;
  timing?: ResponseTiming;
}

const SHOWN_AS_TEXT = /^text\/(?!csv)|[/+](json|xml|javascript)$/;
/** A page is shown only once it has fully arrived. A slower response is meant to be rendered incrementally. */
const MAX_STREAMING_TIME = 5000;

const escaped = (text: string): string =>
  text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** Undefined for a response that a browser downloads instead. */
export async function contentOf({
  url,
  headers,
  rawHeaders,
  body,
}: Received): Promise<Content | undefined> {
  const type = mediaType(headers);
  if (/^attachment/i.test(headers["content-disposition"] ?? "")) return undefined;
  const isImage = type.startsWith("image/") && !type.includes("svg");
  if (type && !isImage && !SHOWN_AS_TEXT.test(type)) return undefined;
  // Detect streaming by the missing Content-Length, since the number of chunks depends on timing.
  if (rawHeaders && !headers["content-length"] && !isImage) approximate("streaming");
  const whole = body.bytes.catch(() => Promise.reject(new NetworkFailure("net::ERR_ABORTED")));
  const bytes =
    (await within<Buffer | undefined>(MAX_STREAMING_TIME, whole, undefined)) ??
    unsupported(`A page that is still streaming after ${MAX_STREAMING_TIME} ms (${url})`);
  if (isImage) return { html: "<img>", headers };
  const text = decode(bytes, headers);
  const isMarkup = type ? /html|svg/.test(type) : /^\s*(<|$)/.test(text);
  const encoding = encodingOf(bytes, headers).replace(/^(utf|iso|koi|euc).*/, (name) =>
    name.toUpperCase(),
  );
  return { html: isMarkup ? text : `<pre>${escaped(text)}</pre>`, encoding, headers };
}

/** Parses a `Refresh` header or its `<meta>` equivalent. An empty URL means a reload. */
export function refreshOf(
  document: Document,
  headers: HeaderMap,
): { delay: number; url: string } | undefined {
  const meta = Array.from(document.querySelectorAll("meta[http-equiv]")).find(
    (each) => each.getAttribute("http-equiv")?.toLowerCase() === "refresh",
  );
  const rule = headers.refresh ?? meta?.getAttribute("content") ?? "";
  const [, seconds, url = ""] =
    /^\s*(\d+)[\d.]*[\s;,]*(?:url\s*=\s*)?["']?([^"']*)/i.exec(rule) ?? [];
  return seconds ? { delay: Number(seconds) * 1000, url } : undefined;
}
