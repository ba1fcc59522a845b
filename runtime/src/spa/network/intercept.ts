/** Catches a window's fetch, XMLHttpRequest and sendBeacon with @mswjs/interceptors, run inside that window. */

import { resolveObjectURL } from "node:buffer";
import { STATUS_CODES } from "node:http";
import { Script } from "node:vm";

import { unsupported } from "../../page/index";
import { define, type Emulated } from "../browser/emulator";
import type { Incoming, Outgoing } from "./messages";

interface RequestEvent {
  request: Request;
  controller: { respondWith(response: Response): void };
}

type Interceptor = new () => {
  apply(): void;
  on(name: "request", listener: (event: RequestEvent) => Promise<void>): void;
};
type Send = (outgoing: Outgoing, signal: AbortSignal) => Promise<Incoming>;

const WITHOUT_BODY = [101, 204, 205, 304];
let library: Script | undefined;

export async function toOutgoing(request: Request, resourceType: string): Promise<Outgoing> {
  const body = request.body && Buffer.from(await request.clone().arrayBuffer());
  const headers = { accept: "*/*", ...Object.fromEntries(request.headers) };
  return { url: request.url, method: request.method, headers, body, resourceType };
}

/** The content of a data: or blob: address, which is no request. */
export async function readLocal(url: string): Promise<Response> {
  const blob = url.startsWith("blob:") ? resolveObjectURL(url) : undefined;
  return blob ? new Response(blob as Blob) : fetch(url);
}

function toResponse({ status, headers, body }: Incoming): Response {
  const visible = Object.entries(headers).filter(([name]) => name !== "set-cookie");
  const content = WITHOUT_BODY.includes(status) ? null : new Uint8Array(body);
  return new Response(content, { status, statusText: STATUS_CODES[status], headers: visible });
}

export function intercept(
  { window, run }: Emulated,
  source: string,
  send: Send,
  isOpen: () => boolean,
): void {
  library ??= new Script(`(() => {${source}\nreturn interceptors})()`, {
    filename: "migrate-interceptors.js",
  });
  // Every request is answered below. Should one ever be passed on, this is what it reaches.
  define(window, { fetch: () => Promise.reject(new TypeError("Failed to fetch")) });
  const { FetchInterceptor, XMLHttpRequestInterceptor } = run(library) as Record<
    string,
    Interceptor
  >;

  for (const [resourceType, Kind] of Object.entries({
    fetch: FetchInterceptor,
    xhr: XMLHttpRequestInterceptor,
  })) {
    const interceptor = new (Kind as Interceptor)();
    interceptor.apply();
    interceptor.on("request", async ({ request, controller }) => {
      const answer = async (): Promise<Response> =>
        /^(data|blob):/.test(request.url)
          ? readLocal(request.url)
          : toResponse(await send(await toOutgoing(request, resourceType), request.signal));
      const response = isOpen() ? await answer().catch(() => Response.error()) : undefined;
      // A page that is gone hears nothing more.
      if (!response || !isOpen()) return new Promise(() => {});
      if (!request.signal.aborted) controller.respondWith(response);
    });
  }

  const {
    fetch: intercepted,
    Promise: PagePromise,
    JSON: PageJSON,
    XMLHttpRequest: { prototype },
  } = window;
  const { open } = prototype;
  define(prototype, {
    open(this: XMLHttpRequest, ...args: Parameters<typeof open>) {
      if (args[2] === false) unsupported("A synchronous XMLHttpRequest");
      open.apply(this, args);
    },
  });
  // The page gets its own kind of promise and of JSON value, as it would in a browser.
  const pageFetch = (input: RequestInfo | URL, init?: RequestInit): Promise<Response> =>
    new PagePromise((resolve, reject) => {
      intercepted(new window.Request(input, init)).then((response) => {
        const text = response.text.bind(response);
        define(response, {
          text: () => PagePromise.resolve(text()),
          json: () => PagePromise.resolve(text()).then(PageJSON.parse),
        });
        resolve(response);
      }, reject);
    });
  define(window, { fetch: pageFetch });
  define(window.navigator, {
    sendBeacon: (url: string, body?: BodyInit) =>
      !!pageFetch(url, { method: "POST", body }).catch(() => {}),
  });
}
