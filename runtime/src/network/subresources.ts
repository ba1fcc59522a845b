/** The files that elements and style sheets ask for. */

import type { Client } from "./client";
import type { Credentials } from "./content-security-policy";
import { matchesIntegrity } from "./integrity";
import { type HeaderMap, type Initiator, NetworkFailure } from "./messages";

export interface Terms
  extends
    Credentials,
    Pick<Initiator, "referrer" | "referrerPolicy" | "destination" | "isPreload"> {
  /** The value of the `crossorigin` attribute. */
  crossOrigin?: string | null;
}

export interface Resource {
  /** The URL after redirects. */
  url: string;
  status: number;
  headers: HeaderMap;
  bytes: Buffer;
  isOpaque: boolean;
}

/** Nothing is played, so the rest of a large file is not needed. */
const MEDIA_START = { range: "bytes=0-65535" };

export function termsOf(element: Pick<Element, "getAttribute" | "localName">): Terms {
  const attribute = (name: string): string | undefined => element.getAttribute(name) ?? undefined;
  return {
    crossOrigin: attribute("crossorigin"),
    nonce: attribute("nonce"),
    integrity: /^(script|link)$/.test(element.localName) ? attribute("integrity") : undefined,
    referrerPolicy: attribute("referrerpolicy"),
  };
}

/** Rejects with a NetworkFailure, also for an error status, except for an image. */
export async function fetchResource(
  client: Client,
  address: string,
  resourceType: string,
  { crossOrigin, ...terms }: Terms = {},
): Promise<Resource> {
  const { network, guard, closed } = client;
  const first = address && !closed.aborted && URL.parse(address, client.baseURL);
  if (!first) throw new NetworkFailure("net::ERR_INVALID_URL");
  const mode = typeof crossOrigin === "string" ? "cors" : "no-cors";
  const credentials =
    mode === "no-cors" || crossOrigin === "use-credentials" ? "include" : "same-origin";
  const { url, status, headers, body, type } = await network.send(
    {
      url: first.href,
      method: "GET",
      headers: resourceType === "media" ? MEDIA_START : {},
      body: null,
      resourceType,
    },
    { ...terms, from: client.url, mode, credentials, guard },
  );
  if (status >= 300 && resourceType !== "image" && terms.destination !== "fetch")
    throw new NetworkFailure(`${url} answered with status ${status}`);
  const bytes = await body.bytes.catch(() => {
    throw new NetworkFailure(`${url} was cut short`);
  });
  if (terms.integrity && !matchesIntegrity(terms.integrity, bytes, type))
    network.refuse(
      `Failed to find a valid digest in the 'integrity' attribute for resource '${url}'. The resource has been blocked.`,
    );
  return { url, status, headers, bytes, isOpaque: type === "opaque" };
}
