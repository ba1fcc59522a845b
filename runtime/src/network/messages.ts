/** Requests and responses. */

import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";

import type { Credentials } from "./content-security-policy";

export type HeaderMap = Record<string, string>;

export interface Outgoing {
  url: string;
  method: string;
  headers: HeaderMap;
  body: Buffer | null;
  /** Chromium exposes a Blob body to the test only in a route. */
  isBlob?: boolean;
  resourceType: string;
}

/** The policies of a page. */
export interface Guard {
  readonly embedderPolicy: string;
  readonly upgradesRequests: boolean;
  /** Runs the test's own code, which may evaluate strings. */
  exempt<T>(run: () => T): T;
  /** Adds the policies in a response's headers. */
  adopt(headers: HeaderMap): void;
  /** Also reports a violation. */
  allows(url: string, kind: string, credentials?: Credentials, isRedirect?: boolean): boolean;
}

/** Who makes a request, and with which options. */
export interface Initiator extends Credentials {
  /** The address of the page or worker. Empty for the test itself. */
  from: string;
  mode: RequestMode;
  credentials: RequestCredentials;
  redirect?: RequestRedirect;
  signal?: AbortSignal;
  cache?: RequestCache;
  guard?: Guard;
  /** The destination that policies check, where it differs from the resource type. */
  destination?: string;
  /** These two override `from` and the document's referrer policy. */
  referrer?: string;
  referrerPolicy?: string;
  /** Throws if a navigation may not go on to this address. */
  checkRedirect?(url: string): void;
  /** A navigation of a frame. */
  isFrame?: boolean;
  /** The next request for the same file gets this one's response. */
  isPreload?: boolean;
}

/** A response's body: streamed to the page, and buffered for the test. */
export class Body {
  readonly bytes: Promise<Buffer>;
  private readonly source: Readable | undefined;
  /** What has arrived so far. */
  private chunks: Buffer[] = [];
  private ownStream: ReadableStream<Uint8Array<ArrayBuffer>> | undefined;
  private reader: ReadableStreamDefaultController | undefined;
  private isForsaken = false;

  constructor(content: Readable | Buffer) {
    if (Buffer.isBuffer(content)) {
      this.chunks = [content];
      this.bytes = Promise.resolve(content);
      return;
    }
    this.source = content.on("data", (chunk: Buffer) => {
      this.chunks.push(chunk);
      this.reader?.enqueue(new Uint8Array(chunk));
    });
    this.bytes = finished(content).then(() => (this.chunks = [Buffer.concat(this.chunks)])[0]);
    this.bytes.catch(() => {});
  }

  /** Created lazily, since only `fetch` and XMLHttpRequest read a stream. */
  get stream(): ReadableStream<Uint8Array<ArrayBuffer>> {
    return (this.ownStream ??= new ReadableStream({
      start: (controller) => {
        this.reader = controller;
        for (const chunk of this.chunks)
          if (chunk.length) controller.enqueue(new Uint8Array(chunk));
        this.bytes.then(
          () => this.reader?.close(),
          (error: unknown) => this.isForsaken || this.reader?.error(error),
        );
      },
      cancel: () => {
        this.reader = undefined;
        this.abort();
      },
    }));
  }

  abort(reason?: Error): void {
    this.source?.destroy(reason);
  }

  /** Aborts without notifying the reader, whose page has closed. */
  discard(): void {
    this.isForsaken = true;
    this.abort();
  }
}

export interface Incoming {
  status: number;
  /** Names are in lower case. Several Set-Cookie values are joined by newlines. */
  headers: HeaderMap;
  body: Body;
  /** As a server sent them: names and values in turn. */
  rawHeaders?: string[];
  statusText?: string;
}

/** The request got no response. The message is Chromium's name for the failure. */
export class NetworkFailure extends Error {}

export async function toOutgoing(request: Request, resourceType: string): Promise<Outgoing> {
  const body = request.body && Buffer.from(await request.arrayBuffer());
  const headers = Object.fromEntries(request.headers);
  return { url: request.url, method: request.method, headers, body, resourceType };
}

/** A type without its parameters, such as "text/html". */
export function mediaType(headers: HeaderMap): string {
  return (headers["content-type"] ?? "").replace(/;.*/s, "").trim().toLowerCase();
}

const BYTE_ORDER_MARKS = {
  "\xef\xbb\xbf": "utf-8",
  "\xff\xfe": "utf-16le",
  "\xfe\xff": "utf-16be",
};

function encodingNamed(label?: string | null): string | undefined {
  try {
    return label ? new TextDecoder(label).encoding : undefined;
  } catch {
    return undefined;
  }
}

/** In order of precedence: a byte order mark, the header, a page's `<meta>`, then the `fallbacks`. */
export function encodingOf(
  bytes: Buffer,
  headers: HeaderMap,
  ...fallbacks: (string | null | undefined)[]
): string {
  const isPage = mediaType(headers) === "text/html";
  const start = bytes.toString("latin1", 0, isPage ? 65_536 : 3);
  const marked = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => start.startsWith(mark))?.[1];
  const named = [headers["content-type"], /<meta[^>]+charset[^>]+/i.exec(start)?.[0]].map(
    (text = "") => /charset\s*=\s*["']?([\w-]+)/i.exec(text)?.[1],
  );
  // Chromium never guesses UTF-8 for a page.
  const labels = [marked, ...named, ...(isPage ? ["windows-1252"] : fallbacks)];
  return labels.map(encodingNamed).find(Boolean) ?? "utf-8";
}

export function decode(bytes: Buffer, headers: HeaderMap, fallback?: string): string {
  return new TextDecoder(encodingOf(bytes, headers, fallback)).decode(bytes);
}

export function lowerCased(headers: Record<string, string | undefined>): HeaderMap {
  const given = Object.entries(headers).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), String(value)]));
}

/** One request, from its start to its response or failure. */
export class Exchange {
  readonly outgoing: Outgoing;
  readonly redirectedFrom: Exchange | undefined;
  /** Resolves once there is a response or a failure. */
  readonly settled: Promise<void>;
  redirectedTo: Exchange | undefined;
  incoming: Incoming | undefined;
  errorText: string | undefined;
  private settle: () => void = () => {};

  constructor(outgoing: Outgoing, redirectedFrom?: Exchange) {
    this.outgoing = outgoing;
    this.redirectedFrom = redirectedFrom;
    if (redirectedFrom) redirectedFrom.redirectedTo = this;
    this.settled = new Promise((resolve) => (this.settle = resolve));
  }

  finish(incoming: Incoming): void {
    this.incoming = incoming;
    this.settle();
  }

  fail(errorText: string): void {
    this.errorText = errorText;
    this.settle();
  }
}

/** Whether a request of this method may change a server's data. */
export const isWrite = (method: string): boolean => !/^(GET|HEAD|OPTIONS|CONNECT)$/.test(method);
