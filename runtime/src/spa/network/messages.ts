/** Playwright's Request and Response. */

import { STATUS_CODES } from "node:http";

import { guarded } from "../../page/index";

export type HeaderMap = Record<string, string>;

export interface Outgoing {
  url: string;
  method: string;
  headers: HeaderMap;
  body: Buffer | null;
  resourceType: string;
}

export interface Incoming {
  status: number;
  /** Names are in lower case. Several Set-Cookie values are joined by newlines. */
  headers: HeaderMap;
  body: Buffer;
}

/** The request got no response. The message is Chromium's name for the failure. */
export class NetworkFailure extends Error {}

/** The request was kept from leaving this machine. */
export class Refusal extends NetworkFailure {}

export function lowerCased(headers: Record<string, string | undefined>): HeaderMap {
  const given = Object.entries(headers).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), String(value)]));
}

function headerMembers(headers: () => HeaderMap): object {
  return {
    headers: () => ({ ...headers() }),
    allHeaders: async () => ({ ...headers() }),
    headersArray: async () => Object.entries(headers()).map(([name, value]) => ({ name, value })),
    headerValue: async (name: string) => headers()[name.toLowerCase()] ?? null,
  };
}

function parseBody({ body, headers }: Outgoing): unknown {
  if (!body?.length) return null;
  const isForm = headers["content-type"]?.includes("application/x-www-form-urlencoded");
  return isForm ? Object.fromEntries(new URLSearchParams(String(body))) : JSON.parse(String(body));
}

export function responseView(url: string, incoming: Incoming, request: object): object {
  const { status, body } = incoming;
  return guarded("response", {
    ...headerMembers(() => incoming.headers),
    url: () => url,
    status: () => status,
    statusText: () => STATUS_CODES[status] ?? "",
    ok: () => status >= 200 && status < 300,
    body: async () => body,
    text: async () => String(body),
    json: async () => JSON.parse(String(body)),
    finished: async () => null,
    request: () => request,
  });
}

/** One request, from its start to its response or failure. */
export class Exchange {
  readonly outgoing: Outgoing;
  /** What the test sees. */
  readonly request: object;
  private errorText: string | undefined;
  private resolve: (response: object | null) => void = () => {};

  constructor(outgoing: Outgoing) {
    this.outgoing = outgoing;
    const response = new Promise<object | null>((resolve) => (this.resolve = resolve));
    this.request = guarded("request", {
      ...headerMembers(() => outgoing.headers),
      url: () => outgoing.url,
      method: () => outgoing.method,
      resourceType: () => outgoing.resourceType,
      isNavigationRequest: () => outgoing.resourceType === "document",
      postData: () => (outgoing.body?.length ? String(outgoing.body) : null),
      postDataBuffer: () => outgoing.body,
      postDataJSON: () => parseBody(outgoing),
      failure: () => (this.errorText ? { errorText: this.errorText } : null),
      response: () => response,
    });
  }

  finish(incoming: Incoming): object {
    const response = responseView(this.outgoing.url, incoming, this.request);
    this.resolve(response);
    return response;
  }

  fail(errorText: string): void {
    this.errorText = errorText;
    this.resolve(null);
  }
}
