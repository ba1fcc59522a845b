/** CORS: which cross-origin requests a page may send, and which responses it may read. */

import { type HeaderMap, type Incoming, mediaType, type Outgoing } from "./messages";

const SIMPLE_METHODS = ["GET", "HEAD", "POST"];
const SIMPLE_TYPES = ["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"];
const SIMPLE_HEADERS = ["accept", "accept-language", "content-language", "range", "user-agent"];
const ALWAYS_EXPOSED =
  "cache-control content-language content-length content-type expires last-modified pragma".split(
    " ",
  );

function listed(headers: HeaderMap, name: string): string[] {
  return (headers[`access-control-${name}`] ?? "").split(",").map((item) => item.trim());
}

/** The headers that a plain form or link could not have sent. */
export function unsafeHeaders(headers: HeaderMap): string[] {
  const isSimple = (name: string): boolean =>
    name === "content-type"
      ? SIMPLE_TYPES.includes(mediaType(headers))
      : SIMPLE_HEADERS.includes(name);
  return Object.keys(headers)
    .filter((name) => !isSimple(name))
    .sort();
}

/** The rules for one origin's request, which are stricter when it carries credentials. */
export class Cors {
  private readonly origin: string;
  private readonly hasCredentials: boolean;

  constructor(origin: string, credentials: RequestCredentials) {
    this.origin = origin;
    this.hasCredentials = credentials === "include";
  }

  /** Why the response may not be read, if it may not. */
  objection({ headers }: Incoming): string | undefined {
    const allowed = headers["access-control-allow-origin"];
    if (allowed === undefined)
      return "No 'Access-Control-Allow-Origin' header is present on the requested resource.";
    if (allowed !== this.origin && (allowed !== "*" || this.hasCredentials))
      return `The 'Access-Control-Allow-Origin' header is '${allowed}', and must be the supplied origin.`;
    if (this.hasCredentials && headers["access-control-allow-credentials"] !== "true")
      return "The 'Access-Control-Allow-Credentials' header must be 'true' when the request's credentials mode is 'include'.";
    return undefined;
  }

  /** Sends a preflight if one is needed. Resolves to the reason, if the request is not allowed. */
  async preflight(
    { url, method, headers: own }: Outgoing,
    ask: (preflight: Outgoing) => Promise<Incoming>,
  ): Promise<string | undefined> {
    const unsafe = unsafeHeaders(own);
    const isSimpleMethod = SIMPLE_METHODS.includes(method);
    if (isSimpleMethod && !unsafe.length) return undefined;
    const headers = {
      accept: "*/*",
      origin: this.origin,
      "access-control-request-method": method,
      ...(unsafe.length > 0 && { "access-control-request-headers": unsafe.join(",") }),
    };
    const answer = await ask({ url, method: "OPTIONS", headers, body: null, resourceType: "" });
    const problem =
      this.objection(answer) ?? (answer.status >= 300 && "It does not have HTTP ok status.");
    if (problem)
      return `Response to preflight request doesn't pass access control check: ${problem}`;
    if (!isSimpleMethod && !this.covers(listed(answer.headers, "allow-methods"), method))
      return `Method ${method} is not allowed by Access-Control-Allow-Methods in preflight response.`;
    const allowed = listed(answer.headers, "allow-headers").map((name) => name.toLowerCase());
    const barred = unsafe.find((name) => !this.covers(allowed, name));
    return (
      barred &&
      `Request header field ${barred} is not allowed by Access-Control-Allow-Headers in preflight response.`
    );
  }

  exposed(headers: HeaderMap): HeaderMap {
    const named = listed(headers, "expose-headers").map((name) => name.toLowerCase());
    return Object.fromEntries(
      Object.entries(headers).filter(([name]) => this.covers([...ALWAYS_EXPOSED, ...named], name)),
    );
  }

  private covers(list: string[], item: string): boolean {
    return list.includes(item) || (list.includes("*") && !this.hasCredentials);
  }
}
