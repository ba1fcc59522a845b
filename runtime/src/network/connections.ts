/** Connections that stay open: WebSocket and server-sent events. */

import { EventSource as Library } from "eventsource";
import type { WebSocket as Socket } from "ws";

import { defineAll } from "../base/patch";
import { senderClass } from "../dom/event-handlers";
import type { Client } from "./client";
import { send, toResponse } from "./fetch";
import { isMixedContent } from "./isolation";
import { socketMessages } from "./servers";

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const NO_CLOSE_FRAME = 1006;

function webSocket(client: Client): unknown {
  const { window } = client;
  const { setTimeout } = window;
  const sockets = new WeakMap<object, Socket | undefined>();
  class WebSocket extends senderClass(client, "open message error close") {
    readonly url: string;
    readyState = STATES.CONNECTING;
    binaryType = "blob";
    protocol = "";
    extensions = "";
    bufferedAmount = 0;

    constructor(url: string | URL, protocols: string | string[] = []) {
      super();
      this.url = new URL(url, client.baseURL).href.replace(/^http/, "ws");
      if (isMixedContent(this.url, client.url))
        throw new DOMException(
          "An insecure WebSocket connection may not be initiated from a page loaded over HTTPS.",
          "SecurityError",
        );
      const socket =
        client.guard?.allows(this.url, "websocket") === false
          ? undefined
          : client.network.connect(this.url, [protocols].flat(), client.url);
      const closed = (code: number, reason = ""): void => {
        this.readyState = STATES.CLOSED;
        this.emit("close", { code, reason, wasClean: code !== NO_CLOSE_FRAME });
      };
      sockets.set(this, socket);
      if (!socket) {
        setTimeout(() => {
          this.readyState = STATES.CLOSED;
          this.emit("error");
          closed(NO_CLOSE_FRAME);
        });
        return;
      }
      client.closed.addEventListener("abort", () => socket.terminate());
      socket.on("open", () => {
        [this.readyState, this.protocol] = [STATES.OPEN, socket.protocol];
        this.emit("open");
      });
      socket.on("message", (content: Buffer, isBinary) => {
        const bytes = isBinary && new window.Uint8Array(content);
        const data = !bytes
          ? String(content)
          : this.binaryType === "blob"
            ? new Blob([bytes])
            : bytes.buffer;
        this.emit("message", { data, origin: new URL(this.url).origin });
      });
      socket.on("error", ({ message }) => {
        if (client.closed.aborted) return;
        if (this.readyState !== STATES.CLOSING)
          client.network.logError(`WebSocket connection to '${this.url}' failed: ${message}`);
        this.emit("error");
      });
      socket.on("close", (code, reason) => closed(code, String(reason)));
    }

    send(data: string | Blob | ArrayBuffer): void {
      if (this.readyState === STATES.CONNECTING)
        throw new DOMException("Still in CONNECTING state.", "InvalidStateError");
      const isBinary =
        data instanceof Blob || data instanceof window.ArrayBuffer || ArrayBuffer.isView(data);
      if (this.readyState !== STATES.OPEN) return;
      socketMessages.publish({ url: this.url, protocol: this.protocol });
      sockets.get(this)?.send(isBinary ? (data as ArrayBuffer) : String(data));
    }

    close(code?: number, reason?: string): void {
      this.readyState = Math.max(this.readyState, STATES.CLOSING);
      sockets.get(this)?.close(code, reason);
    }
  }
  Object.assign(WebSocket.prototype, STATES);
  return Object.assign(WebSocket, STATES);
}

function eventSource(client: Client): unknown {
  return class PageEventSource extends Library {
    constructor(url: string | URL, { withCredentials = false }: EventSourceInit = {}) {
      const credentials = withCredentials ? "include" : "same-origin";
      super(new URL(url, client.baseURL), {
        withCredentials,
        async fetch(address, { headers, signal }) {
          const request = new Request(address, { headers, signal, credentials });
          return toResponse(client, await send(client, request, "eventsource"));
        },
      });
      client.closed.addEventListener("abort", () => this.close());
    }
  };
}

export function installConnections(client: Client): void {
  defineAll(client.window, { WebSocket: webSocket(client), EventSource: eventSource(client) });
}
