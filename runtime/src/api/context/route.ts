/** Playwright's Route: what a handler may do with one request. */

import { readFile } from "node:fs/promises";
import { STATUS_CODES } from "node:http";

import { lookup } from "mrmime";

import {
  Body,
  type Exchange,
  type HeaderMap,
  type Incoming,
  lowerCased,
  NetworkFailure,
  type Outgoing,
} from "../../network/messages";
import type { Decision } from "../../network/network";
import { checkOptions, guarded } from "../unsupported-members";
import type { ApiRequests } from "./api-requests";
import { requestOf } from "./request-response";

interface Changes {
  url?: string;
  method?: string;
  headers?: HeaderMap;
  postData?: unknown;
}

interface Fulfilment {
  status?: number;
  headers?: HeaderMap;
  contentType?: string;
  body?: string | Buffer;
  json?: unknown;
  path?: string;
  response?: { status(): number; headers(): HeaderMap; body(): Promise<Buffer> };
}

const CHANGES = ["url", "method", "headers", "postData"];
const FULFILMENT = ["status", "headers", "contentType", "body", "json", "path", "response"];
/** Headers that the browser controls, which a route can neither set nor remove. */
const FORBIDDEN_HEADER =
  /^(accept-(charset|encoding)|access-control-request-.*|connection|content-length|cookie|date|dnt|expect|host|keep-alive|origin|referer|set-cookie|te|trailer|transfer-encoding|upgrade|via|proxy-.*|sec-.*)$/;
const ABORT_REASONS: Record<string, string> = {
  accessdenied: "ACCESS_DENIED",
  addressunreachable: "ADDRESS_UNREACHABLE",
  blockedbyclient: "BLOCKED_BY_CLIENT.Inspector",
  blockedbyresponse: "BLOCKED_BY_RESPONSE",
  internetdisconnected: "INTERNET_DISCONNECTED",
  namenotresolved: "NAME_NOT_RESOLVED",
  timedout: "TIMED_OUT",
};

function change(outgoing: Outgoing, { url, method, headers, postData }: Changes): void {
  if (url && new URL(url).protocol !== new URL(outgoing.url).protocol)
    throw new Error("New URL must have same protocol as overridden URL");
  Object.assign(outgoing, url && { url }, method && { method });
  const pick = (from: HeaderMap, isForbidden: boolean): [string, string][] =>
    Object.entries(from).filter(([name]) => FORBIDDEN_HEADER.test(name) === isForbidden);
  if (headers)
    outgoing.headers = Object.fromEntries([
      ...pick(lowerCased(headers), false),
      ...pick(outgoing.headers, true),
    ]);
  const isRaw = typeof postData === "string" || Buffer.isBuffer(postData);
  if (postData !== undefined)
    outgoing.body = Buffer.from(isRaw ? postData : JSON.stringify(postData));
}

async function fulfilled({
  status,
  headers,
  contentType,
  body,
  json,
  path,
  response,
}: Fulfilment): Promise<Incoming> {
  if (json !== undefined && body !== undefined)
    throw new Error("Can specify either body or json parameters");
  const given = path ? await readFile(path) : json === undefined ? body : JSON.stringify(json);
  const bytes = Buffer.from(given ?? (await response?.body()) ?? "");
  const type =
    contentType ??
    (json ? "application/json" : path && (lookup(path) ?? "application/octet-stream"));
  const code = status || response?.status() || 200;
  return {
    status: code,
    statusText: STATUS_CODES[code] ?? "Unknown",
    headers: {
      ...(given?.length && { "content-length": String(bytes.length) }),
      ...lowerCased(headers ?? response?.headers() ?? {}),
      ...(type && { "content-type": String(type) }),
    },
    body: new Body(bytes),
  };
}

/** Playwright lets any origin read a routed response, unless the test has set `Access-Control-Allow-Origin`. */
function withCors(incoming: Incoming, { url, headers: { origin } }: Outgoing): Incoming {
  if (
    !origin ||
    origin === new URL(url).origin ||
    "access-control-allow-origin" in incoming.headers
  )
    return incoming;
  const granted = {
    "access-control-allow-origin": origin,
    "access-control-allow-credentials": "true",
    vary: "Origin",
  };
  return { ...incoming, headers: { ...incoming.headers, ...granted } };
}

/** `decide` receives the handler's decision, or the failure that aborts the request. */
export function createRoute(
  exchange: Exchange,
  requests: ApiRequests,
  decide: (outcome: Decision | NetworkFailure) => void,
): object {
  const { outgoing } = exchange;
  let isHandled = false;
  outgoing.isBlob = false;
  const handle = async (outcome: () => Promise<Decision | NetworkFailure>): Promise<void> => {
    if (isHandled) throw new Error("Route is already handled!");
    isHandled = true;
    try {
      decide(await outcome());
    } catch (error) {
      isHandled = false;
      throw error;
    }
  };
  const pass =
    (decision: "continue" | "fallback") =>
    (changes: Changes = {}) =>
      handle(async () => {
        checkOptions(`route.${decision}`, changes, CHANGES);
        change(outgoing, changes);
        return decision;
      });
  return guarded("route", {
    request: () => requestOf(exchange),
    continue: pass("continue"),
    fallback: pass("fallback"),
    fulfill: (options: Fulfilment = {}) =>
      handle(async () => {
        checkOptions("route.fulfill", options, FULFILMENT);
        return withCors(await fulfilled(options), outgoing);
      }),
    abort: (reason = "failed") =>
      handle(async () => {
        const name =
          ABORT_REASONS[reason] ?? reason.toUpperCase().replace(/^CONNECTION/, "CONNECTION_");
        return new NetworkFailure(`net::ERR_${name}`);
      }),
    fetch: ({ url = outgoing.url, postData, ...options }: Changes = {}) =>
      requests
        .fetch(url, {
          method: outgoing.method,
          headers: outgoing.headers,
          data: postData ?? outgoing.body ?? undefined,
          ...options,
        })
        .catch((error: Error) => {
          error.message = error.message.replace(/^apiRequestContext\./, "route.");
          throw error;
        }),
  });
}
