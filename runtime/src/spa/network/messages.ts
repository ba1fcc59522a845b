/** Playwright's Request and Response. */

import { STATUS_CODES } from "node:http";
import { Readable } from "node:stream";

import { guarded } from "../../page/index";

export type HeaderMap = Record<string, string>;

export interface Outgoing {
  url: string;
  method: string;
  headers: HeaderMap;
  body: Buffer | null;
  resourceType: string;
}

/** Who makes a request, and on what terms. */
export interface Initiator {
  /** The address of the page or worker. Empty for the test itself. */
  from: string;
  mode: RequestMode;
  credentials: RequestCredentials;
  redirect?: RequestRedirect;
  signal?: AbortSignal;
}

/** A response's content: piece by piece for the page, and whole for the test. */
export class Body {
  readonly stream: ReadableStream<Uint8Array<ArrayBuffer>>;
  readonly bytes: Promise<Buffer>;
  private readonly source: Readable;
  private isForsaken = false;

  constructor(content: Readable | Buffer) {
    const source = Buffer.isBuffer(content)
      ? Readable.from(content.length ? [content] : [])
      : content;
    this.source = source;
    let reader: ReadableStreamDefaultController | undefined;
    this.stream = new ReadableStream({
      start: (controller) => void (reader = controller),
      cancel: () => {
        reader = undefined;
        this.abort();
      },
    });
    this.bytes = (async () => {
      const chunks: Buffer[] = [];
      for await (const chunk of source) {
        chunks.push(chunk);
        reader?.enqueue(new Uint8Array(chunk));
      }
      reader?.close();
      return Buffer.concat(chunks);
    })();
    this.bytes.catch((error: unknown) => this.isForsaken || reader?.error(error));
  }

  abort(reason?: Error): void {
    this.source.destroy(reason);
  }

  /** Hangs up without telling the reader, whose page is gone. */
  forsake(): void {
    this.isForsaken = true;
    this.abort();
  }
}

export interface Incoming {
  status: number;
  /** Names are in lower case. Several Set-Cookie values are joined by newlines. */
  headers: HeaderMap;
  body: Body;
}

/** The request got no response. The message is Chromium's name for the failure. */
export class NetworkFailure extends Error {}

/** The request was kept from leaving this machine. */
export class Refusal extends NetworkFailure {}

export async function toOutgoing(request: Request, resourceType: string): Promise<Outgoing> {
  const body = request.body && Buffer.from(await request.arrayBuffer());
  const headers = Object.fromEntries(request.headers);
  return { url: request.url, method: request.method, headers, body, resourceType };
}

/** A type without its parameters, such as "text/html". */
export function mediaType(headers: HeaderMap): string {
  return (headers["content-type"] ?? "").replace(/;.*/s, "").trim().toLowerCase();
}

/** Text in the encoding that its header names, or failing that a `<meta>` near its start. */
export function decode(bytes: Buffer, headers: HeaderMap): string {
  const start = mediaType(headers) === "text/html" ? bytes.toString("latin1", 0, 65_536) : "";
  const inMeta = /<meta[^>]+charset[^>]+/i.exec(start);
  // Chromium never guesses UTF-8 for a page that has no byte order mark.
  const unnamed = start && !start.startsWith("\xef\xbb\xbf") ? "windows-1252" : undefined;
  const named = /charset\s*=\s*["']?([\w-]+)/i.exec(`${headers["content-type"]} ${inMeta}`);
  const label = named?.[1] ?? unnamed;
  try {
    return new TextDecoder(label).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}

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
    body: () => body.bytes,
    text: async () => String(await body.bytes),
    json: async () => JSON.parse(String(await body.bytes)),
    finished: () =>
      body.bytes.then(
        () => null,
        (error: unknown) => error,
      ),
    request: () => request,
  });
}

/** One request, from its start to its response or failure. */
export class Exchange {
  readonly outgoing: Outgoing;
  /** What the test sees. */
  readonly request: object;
  private next: Exchange | undefined;
  private errorText: string | undefined;
  private resolve: (response: object | null) => void = () => {};

  constructor(outgoing: Outgoing, redirectedFrom?: Exchange) {
    this.outgoing = outgoing;
    if (redirectedFrom) redirectedFrom.next = this;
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
      redirectedFrom: () => redirectedFrom?.request ?? null,
      redirectedTo: () => this.next?.request ?? null,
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
