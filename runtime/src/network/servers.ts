/** The requests and connections that leave the process. */

import { channel } from "node:diagnostics_channel";
import dns from "node:dns";
import http from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";
import { pipeline } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";

import { WebSocket } from "ws";

import { HttpCache } from "./http-cache";
import { Body, type HeaderMap, type Incoming, NetworkFailure, type Outgoing } from "./messages";
import { isFromScript } from "./in-flight-requests";

const DECODERS: Record<string, typeof createUnzip | undefined> = {
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};
// A browser's connection limit per host. Development servers have short queues, and rely on the limit.
const CONNECTIONS = 6;

/** A development server's hot-reload connection, which does not change the app's data. */
export function isHotReload(url: string, protocol: string): boolean {
  return /\bvite-(hmr|ping)$|\/_next\/(webpack-)?hmr\b/.test(`${url} ${protocol}`);
}

/** Publishes `{ url, protocol }` for each message that a page sends on a WebSocket. */
export const socketMessages = channel("migrate:websocket:send");

/** Chromium resolves every subdomain of `localhost` to loopback. */
const lookup: LookupFunction = (host, options, callback) =>
  dns.lookup(host.endsWith(".localhost") ? "localhost" : host, options, callback);

function toIncoming(message: http.IncomingMessage): Incoming {
  const headers = Object.fromEntries(
    Object.entries(message.headers).map(([name, value]) => [name, [value].flat().join("\n")]),
  );
  const decoder = DECODERS[headers["content-encoding"] ?? ""];
  const content = decoder ? pipeline(message, decoder(), () => {}) : message;
  const { statusCode: status = 0, statusMessage: statusText, rawHeaders } = message;
  return { status, statusText, headers, rawHeaders, body: new Body(content) };
}

/** Chromium's error code for a Node network error. */
function failureOf(error: NodeJS.ErrnoException): string {
  const code = String(error.code);
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") return "NAME_NOT_RESOLVED";
  if (code === "ECONNRESET") return "EMPTY_RESPONSE";
  if (code === "EPROTO") return "SSL_PROTOCOL_ERROR";
  if (/CERT|SIGNATURE/.test(code)) return "CERT_AUTHORITY_INVALID";
  return code.startsWith("HPE_") ? "INVALID_HTTP_RESPONSE" : "CONNECTION_REFUSED";
}

export class Servers {
  /** The requests of the context's pages that failed, each as "GET address: status or error". */
  readonly failed = new Set<string>();
  readonly cache = new HttpCache();
  /** The app's open WebSockets, on which a server may send a message at any time. */
  readonly sockets = new Set<WebSocket>();
  /** Whether a page has done more than load files, so that a server may be working for it. */
  hasBeenCalled = false;
  private isClosed = false;
  private readonly rejectUnauthorized: boolean;
  private readonly agents = {
    http: new http.Agent({ keepAlive: true, maxSockets: CONNECTIONS, lookup }),
    https: new https.Agent({ keepAlive: true, maxSockets: CONNECTIONS, lookup }),
  };

  constructor({ ignoreHTTPSErrors = false }) {
    this.rejectUnauthorized = !ignoreHTTPSErrors;
  }

  /** Sends one request, without following redirects. */
  ask(outgoing: Outgoing, signal?: AbortSignal): Promise<Incoming> {
    const { url, method, headers, body } = outgoing;
    if (this.isClosed) return Promise.reject(new NetworkFailure("net::ERR_ABORTED"));
    this.hasBeenCalled ||= method !== "GET" || isFromScript(outgoing);
    const isSecure = url.startsWith("https:");
    const { "content-length": _, ...sent } = headers;
    const options = {
      method,
      headers: body ? { ...sent, "content-length": body.length } : sent,
      agent: this.agents[isSecure ? "https" : "http"],
      rejectUnauthorized: this.rejectUnauthorized,
      maxHeaderSize: 256 * 1024,
    };
    const request = (isSecure ? https : http).request(url, options);
    signal?.addEventListener("abort", () => request.destroy(signal.reason));
    return new Promise<Incoming>((resolve, reject) => {
      let isAnswered = false;
      request.on("response", (message) => {
        isAnswered = true;
        resolve(toIncoming(message));
      });
      request.on("error", (cause: NodeJS.ErrnoException) => {
        if (isAnswered) return;
        // The server closed an idle connection just as it was reused. A browser retries on a new connection.
        if (request.reusedSocket && /ECONNRESET|EPIPE/.test(cause.code ?? "") && !signal?.aborted)
          return resolve(this.ask(outgoing, signal));
        reject(new NetworkFailure(`net::ERR_${failureOf(cause)}`, { cause }));
      });
      request.end(body ?? undefined);
    });
  }

  connect(url: string, protocols: string[], headers: HeaderMap): WebSocket {
    const options = { headers, lookup, rejectUnauthorized: this.rejectUnauthorized };
    const socket = new WebSocket(url, protocols, options);
    if (!isHotReload(url, protocols.join())) {
      this.hasBeenCalled = true;
      this.sockets.add(socket.on("close", () => this.sockets.delete(socket)));
    }
    return socket;
  }

  close(): void {
    this.isClosed = true;
    for (const agent of Object.values(this.agents)) agent.destroy();
  }
}
