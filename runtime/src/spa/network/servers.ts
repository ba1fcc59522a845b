/** The only real requests: to the app's own servers, and to the backends that migrate.toml lists. */

import http from "node:http";
import https from "node:https";
import { pipeline } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";

import { WebSocket } from "ws";

import { answers } from "../../web/answers";
import { canonicalOrigin, PROXIED_HEADER, REFUSED_HEADER, type RunningApp } from "../settings";
import {
  Body,
  type HeaderMap,
  type Incoming,
  NetworkFailure,
  type Outgoing,
  Refusal,
} from "./messages";

const DECODERS: Record<string, typeof createUnzip | undefined> = {
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};
// A browser's limit for each host. Development servers have short queues, and count on it.
const CONNECTIONS = 6;

function toIncoming(message: http.IncomingMessage): Incoming {
  const headers = Object.fromEntries(
    Object.entries(message.headers).map(([name, value]) => [name, [value].flat().join("\n")]),
  );
  const decoder = DECODERS[headers["content-encoding"] ?? ""];
  const content = decoder ? pipeline(message, decoder(), () => {}) : message;
  return { status: message.statusCode ?? 0, headers, body: new Body(content) };
}

export class Servers {
  /** The addresses that got no answer, most of them because nothing else may be asked. */
  readonly refused = new Set<string>();
  /** A server with state lives in real time, so once one is in play no idle time may be skipped. */
  keepRealTime: boolean;
  private readonly app: RunningApp;
  private readonly allowed: string[];
  private readonly rejectUnauthorized: boolean;
  private readonly agents = {
    http: new http.Agent({ maxSockets: CONNECTIONS }),
    https: new https.Agent({ maxSockets: CONNECTIONS }),
  };

  constructor(app: RunningApp, backends: string[], { baseURL = "", ignoreHTTPSErrors = false }) {
    this.app = app;
    this.allowed = [...(app.origins ?? []), ...backends].map(canonicalOrigin);
    // A fixture may start the app itself, at a port that only its context knows.
    const own = canonicalOrigin(baseURL);
    if (!app.server && /^https?:\/\/localhost(:\d+)?$/.test(own)) this.allowed.push(own);
    this.rejectUnauthorized = !ignoreHTTPSErrors;
    this.keepRealTime = !app.server;
  }

  allows(url: string): boolean {
    return this.isVite(url) || this.allowed.includes(canonicalOrigin(url));
  }

  /** Where a request for this address really goes, if it may go anywhere. */
  addressOf(url: string): URL | undefined {
    const address = this.locate(url);
    this.keepRealTime ||= !!address && address.origin !== this.app.server;
    return address;
  }

  private locate(url: string): URL | undefined {
    const address = new URL(url.replace(/^ws/, "http"));
    if (!this.allows(address.href)) return void this.refused.add(url);
    if (this.isVite(address.href))
      return new URL(this.app.server + address.pathname + address.search);
    return address;
  }

  /** One request. A redirect goes back to the caller, so that its target is checked like any other address. */
  async ask({ url, method, headers, body }: Outgoing, signal?: AbortSignal): Promise<Incoming> {
    const address = this.locate(url);
    if (!address) throw new Refusal("net::ERR_CONNECTION_REFUSED");
    const isSecure = address.protocol === "https:";
    const { "content-length": _, ...sent } = headers;
    const options = {
      method,
      headers: body ? { ...sent, "content-length": body.length } : sent,
      agent: this.agents[isSecure ? "https" : "http"],
      rejectUnauthorized: this.rejectUnauthorized,
      maxHeaderSize: 256 * 1024,
    };
    const request = (isSecure ? https : http).request(address, options);
    signal?.addEventListener("abort", () => request.destroy(signal.reason));
    const incoming = await new Promise<Incoming>((resolve, reject) => {
      request.on("response", (message) => resolve(toIncoming(message)));
      request.on("error", (cause) => {
        if (!signal?.aborted) this.refused.add(`${url} (no answer: ${cause.message})`);
        reject(new NetworkFailure("net::ERR_CONNECTION_REFUSED", { cause }));
      });
      request.end(body ?? undefined);
    });
    const target = incoming.headers[REFUSED_HEADER];
    if (target) this.refused.add(`${url} (proxied to ${decodeURI(target)})`);
    const backend = incoming.headers[PROXIED_HEADER];
    // Vite's own answer for a back end that is down.
    const isDown = !!backend && incoming.status >= 500 && !(await answers(decodeURI(backend)));
    if (isDown) this.refused.add(`${decodeURI(backend)} (no answer: to Vite's proxy)`);
    this.keepRealTime ||= backend ? !isDown : !this.isVite(url);
    delete incoming.headers[REFUSED_HEADER];
    delete incoming.headers[PROXIED_HEADER];
    return incoming;
  }

  connect(url: string, protocols: string[], headers: HeaderMap): WebSocket | undefined {
    const address = this.addressOf(url);
    const { rejectUnauthorized } = this;
    return address && new WebSocket(address, protocols, { headers, rejectUnauthorized });
  }

  close(): void {
    for (const agent of Object.values(this.agents)) agent.destroy();
  }

  private isVite(url: string): boolean {
    return !!this.app.server && canonicalOrigin(url) === canonicalOrigin(this.app.origin);
  }
}
