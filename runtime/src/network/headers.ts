/** The headers that a browser adds to a request: who asks, from where, and with which cookies. */

import { getPublicSuffix } from "tough-cookie";

import type { HeaderMap, Initiator, Outgoing } from "./messages";

const ACCEPT: HeaderMap = {
  document: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
  stylesheet: "text/css,*/*;q=0.1",
  image: "image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8",
};
const DESTINATIONS: HeaderMap = {
  document: "document",
  stylesheet: "style",
  image: "image",
  script: "script",
  font: "font",
  media: "video",
};

export function originOf(url: string): string {
  return URL.canParse(url) ? new URL(url).origin : "null";
}

export function siteOf(url: string): string {
  const { protocol, hostname } = new URL(url.replace(/^blob:/, "").replace(/^ws/, "http"));
  return protocol + (getPublicSuffix(hostname, { ignoreError: true }) ?? hostname);
}

export function relation(url: string, from: string): string {
  if (!from) return "none";
  if (originOf(url) === originOf(from)) return "same-origin";
  return siteOf(url) === siteOf(from) ? "same-site" : "cross-site";
}

/** Whether an address counts as secure. */
export function isTrustworthy(url: string): boolean {
  return /^(https:|wss:|\w+:\/\/((.*\.)?localhost|127\.[\d.]+|\[::1\])([:/]|$))/.test(url);
}

function hidesSource(url: string, from: string, policy: string): boolean {
  return policy === "no-referrer" || (policy === "same-origin" && originOf(url) !== originOf(from));
}

/** By default, another origin learns only the origin that a request came from. */
export function refererOf(url: string, from: string, policy: string): string {
  if (!from.startsWith("http") || hidesSource(url, from, policy)) return "";
  const isWhole =
    /^(unsafe-url|no-referrer-when-downgrade)$/.test(policy) ||
    (originOf(url) === originOf(from) && !/^(strict-)?origin$/.test(policy));
  return isWhole ? from.replace(/#.*/, "") : `${originOf(from)}/`;
}

/** `origin` is the initiator's, or "null" once a redirect has passed through a third party. */
export function browserHeaders(
  { url, method, resourceType }: Outgoing,
  { from, mode, referrer, isFrame }: Initiator,
  origin: string,
  referrerPolicy: string,
): HeaderMap {
  const namesOrigin =
    !["GET", "HEAD"].includes(method) || (mode === "cors" && origin !== originOf(url));
  // A Referer that the test gives is sent unchanged.
  const referer = from ? refererOf(url, referrer ?? from, referrerPolicy) : referrer;
  const isNull = mode !== "cors" && hidesSource(url, from, referrerPolicy);
  return {
    accept: ACCEPT[resourceType] ?? "*/*",
    ...(from && namesOrigin && { origin: isNull ? "null" : origin }),
    ...(referer && { referer }),
    "sec-fetch-dest": isFrame ? "iframe" : (DESTINATIONS[resourceType] ?? "empty"),
    "sec-fetch-mode": mode,
    "sec-fetch-site": relation(url, from),
  };
}
