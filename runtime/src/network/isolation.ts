/** The checks that block a response outside CORS: mixed content, CORP, COEP and ORB. */

import { Policy } from "./content-security-policy";
import { isTrustworthy, originOf, relation } from "./headers";
import {
  type HeaderMap,
  type Incoming,
  type Initiator,
  mediaType,
  type Outgoing,
} from "./messages";

const PROTECTED = /^text\/(html|plain)$|^(?!image).*[/+](json|xml)$/;
const NEVER_SNIFFED = /^application\/(pdf|g?zip|x-gzip|x-protobuf)$|^text\/(csv|event-stream)$/;
const DOCUMENT =
  /^\s*(<(!doctype html|script|html|head|iframe|h1|div|font|table|a|style|title|b|body|br|p|\?xml)|\{\s*"[^"]*"\s*:)/i;

/** The HTTPS URL that is requested in place of an insecure one. */
export function upgraded(
  { url, resourceType }: Outgoing,
  { from, mode, guard }: Initiator,
): string {
  const isWanted =
    guard?.upgradesRequests || (from.startsWith("https:") && /^(image|media)$/.test(resourceType));
  return isWanted && mode !== "navigate" && !isTrustworthy(url)
    ? url.replace(/^http:/, "https:")
    : url;
}

export function isMixedContent(url: string, from: string): boolean {
  return from.startsWith("https:") && /^(http|ws):/.test(url) && !isTrustworthy(url);
}

/** Chromium's error code, if a cross-origin response is blocked. */
export async function isolationFailure(
  { url, resourceType }: Outgoing,
  { from, guard, destination = resourceType }: Initiator,
  { headers, body }: Incoming,
): Promise<string | undefined> {
  if (destination === "object") return undefined;
  const policy = headers["cross-origin-resource-policy"];
  const blocked = "net::ERR_BLOCKED_BY_RESPONSE";
  if (policy === "same-origin") return `${blocked}.NotSameOrigin`;
  if (policy === "same-site" && relation(url, from) === "cross-site")
    return `${blocked}.NotSameSite`;
  if (!policy && guard?.embedderPolicy.startsWith("require-corp"))
    return `${blocked}.NotSameOriginAfterDefaultedToSameOriginByCoep`;
  // A script cannot read an opaque response anyway.
  if (/^(fetch|ping|report|prefetch)$/.test(destination) || headers.location) return undefined;
  const type = mediaType(headers);
  const isDocument = async (): Promise<boolean> =>
    headers["x-content-type-options"] === "nosniff" ||
    DOCUMENT.test((await body.bytes.catch(() => Buffer.of())).toString("latin1", 0, 1024));
  const isBlocked = NEVER_SNIFFED.test(type) || (PROTECTED.test(type) && (await isDocument()));
  return isBlocked ? "net::ERR_BLOCKED_BY_ORB" : undefined;
}

/** Whether a response lets itself be shown in a frame of these pages. */
export function mayBeFramed(headers: HeaderMap, url: string, ancestors: string[]): boolean {
  const directive = "frame-ancestors";
  const policies = (headers["content-security-policy"] ?? "")
    .split(/[,\n]/)
    .map((text) => new Policy(text, true))
    .filter(({ directives }) => directives.has(directive));
  const option = policies.length ? "" : headers["x-frame-options"]?.trim().toLowerCase();
  return ancestors.every(
    (ancestor) =>
      option !== "deny" &&
      (option !== "sameorigin" || originOf(ancestor) === originOf(url)) &&
      policies.every((each) =>
        each.allowsUrl(directive, new URL(ancestor), new URL(url), {}, true),
      ),
  );
}
