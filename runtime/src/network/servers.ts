/** The requests and connections that leave the process. */

import { channel } from "node:diagnostics_channel";
import dns from "node:dns";
import http from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";
import { pipeline } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";

import { WebSocket } from "ws";

import { Body, type HeaderMap, type Incoming, NetworkFailure, type Outgoing } from "./messages";

const DECODERS: Record<string, typeof createUnzip | undefined> = {
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};
// A browser's limit for each host. Development servers have short queues, and count on it.
const CONNECTIONS = 6;

/** Hears `{ url, protocol }` for each message that a page sends on a WebSocket. */
export const socketMessages = channel("migrate:websocket:send");

/** Chromium takes every name under `localhost` for this machine. */
const lookup: LookupFunction = (host, options, callback) =>
  dns.lookup(host.endsWith(".localhost") ? "localhost" : host, options, callback);

function toIncoming(message: http.IncomingMessage): Incoming {
  const headers = Object.fromEntries(
    Object.entries(message.headers).map(([name, value]) => [name, [value].flat().join("\n")]),
  );
  const decoder = DECODERS[headers["content-encoding"] ?? ""];
  const content = decoder ? pipeline(message, decoder(), () => {}) : message;
  return { status: message.statusCode ?? 0, headers, body: new Body(content) };
}

export class Servers {
  /** The addresses that got no answer, each with the cause. */
  readonly unanswered = new Set<string>();
  private readonly rejectUnauthorized: boolean;
  private readonly agents = {
    http: new http.Agent({ maxSockets: CONNECTIONS, lookup }),
    https: new https.Agent({ maxSockets: CONNECTIONS, lookup }),
  };

  constructor({ ignoreHTTPSErrors = false }) {
    this.rejectUnauthorized = !ignoreHTTPSErrors;
  }

  /** One request. A redirect goes back to the caller. */
  ask({ url, method, headers, body }: Outgoing, signal?: AbortSignal): Promise<Incoming> {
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
      request.on("response", (message) => resolve(toIncoming(message)));
      request.on("error", (cause: NodeJS.ErrnoException) => {
        if (!signal?.aborted) this.unanswered.add(`${url} (${cause.message || cause.code})`);
        const isUnknown = cause.code === "ENOTFOUND" || cause.code === "EAI_AGAIN";
        const name = isUnknown ? "NAME_NOT_RESOLVED" : "CONNECTION_REFUSED";
        reject(new NetworkFailure(`net::ERR_${name}`, { cause }));
      });
      request.end(body ?? undefined);
    });
  }

  connect(url: string, protocols: string[], headers: HeaderMap): WebSocket {
    const options = { headers, lookup, rejectUnauthorized: this.rejectUnauthorized };
    return new WebSocket(url, protocols, options);
  }

  close(): void {
    for (const agent of Object.values(this.agents)) agent.destroy();
  }
}
