/** From a response to the request that follows it. */

import { originOf } from "./headers";
import { type Incoming, NetworkFailure, type Outgoing } from "./messages";

export const MAX_REDIRECTS = 20;

/** The request that a response redirects to, if it does. */
export function redirected(
  outgoing: Outgoing,
  { status, headers }: Incoming,
): Outgoing | undefined {
  if (![301, 302, 303, 307, 308].includes(status) || !headers.location) return undefined;
  const location = Buffer.from(headers.location, "latin1").toString();
  if (!URL.canParse(location, outgoing.url)) throw new NetworkFailure("net::ERR_INVALID_REDIRECT");
  const url = new URL(location, outgoing.url);
  if (!url.protocol.startsWith("http")) throw new NetworkFailure("net::ERR_UNSAFE_REDIRECT");
  url.hash ||= new URL(outgoing.url).hash;
  const next = { ...outgoing, url: url.href, headers: { ...outgoing.headers } };
  if (url.origin !== originOf(outgoing.url)) delete next.headers.authorization;
  if (status === 303 ? next.method === "HEAD" : status > 303 || next.method !== "POST") return next;
  delete next.headers["content-type"];
  return { ...next, method: "GET", body: null };
}
