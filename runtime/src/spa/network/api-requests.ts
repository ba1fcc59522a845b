/** `request` and `page.request`: Playwright's own client, with the context's cookies and its limits on where to go. */

import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { pipeline } from "node:stream";
import { isDeepStrictEqual } from "node:util";

import type * as Playwright from "@playwright/test";

import { requireFromCore } from "../../page/engine";
import { recordFailure } from "../../page/index";
import type { Context } from "../context";
import type { Servers } from "./servers";

type Options = NonNullable<Parameters<Playwright.APIRequestContext["fetch"]>[1]>;

export const METHODS = ["get", "post", "put", "patch", "delete", "head"];

/** The client follows redirects itself. As its proxy, this gets to check each address that it goes to. */
async function startGate(servers: Servers): Promise<Server> {
  const gate = createServer().on("connect", ({ url: host = "" }, socket) => {
    const schemes = ["http", "https"].map((scheme) => `${scheme}://${host}`);
    const url = schemes.find((each) => servers.allows(each));
    const address = url && servers.addressOf(url);
    if (!address) {
      recordFailure(
        new Error(
          `The test sent a request to ${host}, which is not the app's. To allow that, list it under \`backends\` in migrate.toml.`,
        ),
      );
      return void socket.destroy();
    }
    const port = Number(address.port) || (address.protocol === "https:" ? 443 : 80);
    const server = connect(port, address.hostname.replace(/^\[|\]$/g, ""), () => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      pipeline(socket, server, socket, () => {});
    });
    server.on("error", () => socket.destroy());
  });
  await once(gate.listen(0, "127.0.0.1").unref(), "listening");
  return gate;
}

export class ApiRequests {
  private readonly context: Context;
  /** One for each request, since a client takes its cookies when it is made. It keeps the response's body. */
  private readonly clients: Playwright.APIRequestContext[] = [];
  private gate: Promise<Server> | undefined;
  private isDisposed = false;

  constructor(context: Context) {
    this.context = context;
  }

  members(): object {
    const sender = (method: string) => (url: string, options?: Options) =>
      this.fetch(url, { ...options, method: method.toUpperCase() });
    return {
      ...Object.fromEntries(METHODS.map((method) => [method, sender(method)])),
      fetch: (target: string | Playwright.Request, options?: Options) =>
        typeof target === "string"
          ? this.fetch(target, options)
          : this.fetch(target.url(), {
              method: target.method(),
              headers: target.headers(),
              data:
                options?.form || options?.multipart
                  ? undefined
                  : (target.postDataBuffer() ?? undefined),
              ...options,
            }),
      storageState: (options?: { path?: string }) => this.context.saveState(options),
      dispose: () => this.dispose(),
    };
  }

  async dispose(): Promise<void> {
    this.isDisposed = true;
    for (const client of this.clients.splice(0)) await client.dispose();
    (await this.gate)?.close();
  }

  private async fetch(url: string, options?: Options): Promise<Playwright.APIResponse> {
    if (this.isDisposed) throw new Error("Target page, context or browser has been closed");
    const { store, servers, extraHeaders, identity, options: own } = this.context;
    const { port } = (await (this.gate ??= startGate(servers))).address() as AddressInfo;
    const before = (await store.cookies()) as Playwright.Cookie[];
    const client = await requireFromCore<typeof Playwright>("index.js").request.newContext({
      baseURL: own.baseURL,
      userAgent: identity["user-agent"],
      extraHTTPHeaders: extraHeaders,
      httpCredentials: own.httpCredentials,
      ignoreHTTPSErrors: own.ignoreHTTPSErrors,
      ...own.forRequests,
      storageState: { cookies: before, origins: [] },
      proxy: { server: `http://127.0.0.1:${port}` },
    });
    this.clients.push(client);
    const given = (await client.storageState()).cookies;
    try {
      return await client.fetch(url, {
        timeout: own.forRequests?.timeout ?? own.actionTimeout,
        ...options,
      });
    } finally {
      // Only the changes, since the page may have set cookies of its own meanwhile.
      const { cookies } = this.isDisposed ? { cookies: given } : await client.storageState();
      const notIn = (list: object[]) => (cookie: object) =>
        !list.some((each) => isDeepStrictEqual(each, cookie));
      for (const { name, domain, path } of given.filter(notIn(cookies)))
        await store.clearCookies({ name, domain, path });
      store.addCookies(cookies.filter(notIn(given)));
    }
  }
}
