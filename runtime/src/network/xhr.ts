/** XMLHttpRequest, over the same network as `fetch`. jsdom's own would bypass that network. */

import { STATUS_CODES } from "node:http";

import { unsupported } from "../base/errors";
import { defineAll } from "../base/patch";
import { senderClass } from "../dom/event-handlers";
import type { Client } from "./client";
import { send } from "./fetch";
import { decode, type HeaderMap, mediaType } from "./messages";

const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };
const EVENTS = "loadstart progress load loadend error abort timeout readystatechange";

/** State is stored under one symbol, since libraries add their own fields to a request. */
const OWN = Symbol("request");
const OVERRIDE = Symbol("type");

function fresh(method = "", url = "") {
  const received = { headers: {} as HeaderMap, bytes: Buffer.alloc(0), json: undefined as unknown };
  return {
    method,
    url,
    sent: new Headers(),
    stop: new AbortController(),
    isSent: false,
    ...received,
  };
}

export function installXhr(client: Client): void {
  const { window } = client;
  const { setTimeout, clearTimeout } = window;
  const XMLHttpRequestEventTarget = senderClass(client, EVENTS);
  const progress = (loaded: number, total = loaded): object => ({
    loaded,
    total,
    lengthComputable: total > 0,
  });

  function enter(xhr: XMLHttpRequest, readyState: number): void {
    xhr.readyState = readyState;
    xhr.emit("readystatechange");
  }

  function end(xhr: XMLHttpRequest, type: string): void {
    const own = xhr[OWN];
    own.isSent = false;
    if (type !== "load") {
      own.stop.abort();
      Object.assign(own, { headers: {}, bytes: Buffer.alloc(0) });
      Object.assign(xhr, { status: 0, statusText: "" });
    }
    enter(xhr, STATES.DONE);
    for (const each of [type, "loadend"]) xhr.emit(each, progress(own.bytes.length));
  }

  async function transfer(xhr: XMLHttpRequest, request: Request): Promise<void> {
    const own = xhr[OWN];
    const received = await send(client, request, "xhr");
    const {
      status,
      statusText = STATUS_CODES[status] ?? "",
      headers,
      body,
      url,
      outgoing,
    } = received;
    if (outgoing.body)
      for (const type of ["loadstart", "progress", "load", "loadend"])
        xhr.upload.emit(type, progress(outgoing.body.length));
    request.signal.throwIfAborted();
    own.headers = headers;
    Object.assign(xhr, { status, statusText, responseURL: url.replace(/#.*/, "") });
    enter(xhr, STATES.HEADERS_RECEIVED);
    for await (const chunk of body.stream as unknown as AsyncIterable<Uint8Array>) {
      request.signal.throwIfAborted();
      own.bytes = Buffer.concat([own.bytes, chunk]);
      enter(xhr, STATES.LOADING);
      xhr.emit("progress", progress(own.bytes.length, Number(headers["content-length"] ?? 0)));
    }
  }

  class XMLHttpRequest extends XMLHttpRequestEventTarget {
    readyState = STATES.UNSENT;
    status = 0;
    statusText = "";
    responseURL = "";
    responseType = "";
    timeout = 0;
    withCredentials = false;
    readonly upload = new XMLHttpRequestEventTarget();
    [OWN] = fresh();
    [OVERRIDE]: HeaderMap | undefined;

    get responseText(): string {
      const { "content-type": type = "" } = this[OVERRIDE] ?? this[OWN].headers;
      // HTML is only text here, so it is UTF-8 unless the header says otherwise.
      return decode(this[OWN].bytes, { "content-type": type.replace(/^[^;]*/, "text/plain") });
    }

    get responseXML(): Document | null {
      const type = mediaType(this[OVERRIDE] ?? this[OWN].headers) as DOMParserSupportedType;
      const isDocument =
        type.endsWith("xml") || (type === "text/html" && this.responseType === "document");
      return isDocument ? new window.DOMParser().parseFromString(this.responseText, type) : null;
    }

    get response(): unknown {
      const own = this[OWN];
      if (["", "text"].includes(this.responseType)) return this.responseText;
      if (this.readyState !== STATES.DONE || !this.status) return null;
      if (this.responseType === "document") return this.responseXML;
      const bytes = new window.Uint8Array(own.bytes);
      if (this.responseType === "arraybuffer") return bytes.buffer;
      if (this.responseType === "blob") return new Blob([bytes], { type: mediaType(own.headers) });
      try {
        return (own.json ??= window.JSON.parse(this.responseText));
      } catch {
        return null;
      }
    }

    open(method: string, url: string | URL, isAsync = true): void {
      if (!isAsync) unsupported("A synchronous XMLHttpRequest");
      this[OWN].stop.abort();
      this[OWN] = fresh(method, new URL(url, client.baseURL).href);
      this.status = 0;
      enter(this, STATES.OPENED);
    }

    setRequestHeader(name: string, value: string): void {
      this[OWN].sent.append(name, value);
    }

    getResponseHeader(name: string): string | null {
      return this[OWN].headers[name.toLowerCase()] ?? null;
    }

    getAllResponseHeaders(): string {
      const lines = Object.entries(this[OWN].headers).map(
        ([name, value]) => `${name}: ${value}\r\n`,
      );
      return lines.sort().join("");
    }

    overrideMimeType(type: string): void {
      this[OVERRIDE] = { "content-type": type };
    }

    send(body: BodyInit | null = null): void {
      const { method, url, sent, stop, isSent } = this[OWN];
      if (this.readyState !== STATES.OPENED || isSent)
        throw new DOMException("The object's state must be OPENED.", "InvalidStateError");
      this[OWN].isSent = true;
      const request = new Request(url, {
        method,
        headers: sent,
        body: /^(GET|HEAD)$/i.test(method) ? null : body,
        credentials: this.withCredentials ? "include" : "same-origin",
        signal: stop.signal,
      });
      const finish = (type: string): void => {
        clearTimeout(timer);
        if (!stop.signal.aborted) end(this, type);
      };
      const timer = this.timeout ? setTimeout(() => finish("timeout"), this.timeout) : undefined;
      this.emit("loadstart", progress(0));
      transfer(this, request).then(
        () => finish("load"),
        () => finish("error"),
      );
    }

    abort(): void {
      if (this[OWN].isSent) end(this, "abort");
      if (this.readyState === STATES.DONE) this.readyState = STATES.UNSENT;
    }
  }
  for (const owner of [XMLHttpRequest, XMLHttpRequest.prototype]) Object.assign(owner, STATES);
  defineAll(window, {
    XMLHttpRequest,
    XMLHttpRequestEventTarget,
    XMLHttpRequestUpload: XMLHttpRequestEventTarget,
  });
}
