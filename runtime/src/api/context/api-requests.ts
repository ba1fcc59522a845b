/** `page.request`: Playwright's own client, with the context's cookies. */

import { isDeepStrictEqual } from "node:util";

import type * as Playwright from "@playwright/test";

import { requireFromCore } from "../playwright-core";
import type { Context } from "./context";
import { saveState } from "./storage-state";

type Options = NonNullable<Parameters<Playwright.APIRequestContext["fetch"]>[1]>;

const METHODS = ["get", "post", "put", "patch", "delete", "head"];

export class ApiRequests {
  private readonly context: Context;
  /** One client per request, since a client's cookies are fixed at creation. Each stores its response's body. */
  private readonly clients: Playwright.APIRequestContext[] = [];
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
      storageState: (options?: { path?: string }) => saveState(this.context, options),
      dispose: () => this.dispose(),
    };
  }

  async dispose(): Promise<void> {
    this.isDisposed = true;
    for (const client of this.clients.splice(0)) await client.dispose();
  }

  async fetch(url: string, options?: Options): Promise<Playwright.APIResponse> {
    if (this.isDisposed) throw new Error("Target page, context or browser has been closed");
    const { cookies: jar, extraHeaders, identity, options: own } = this.context;
    const before = (await jar.list()) as Playwright.Cookie[];
    const client = await requireFromCore<typeof Playwright>("index.js").request.newContext({
      baseURL: own.baseURL,
      userAgent: identity["user-agent"],
      extraHTTPHeaders: extraHeaders,
      httpCredentials: own.httpCredentials,
      ignoreHTTPSErrors: own.ignoreHTTPSErrors,
      storageState: { cookies: before, origins: [] },
    });
    this.clients.push(client);
    const given = (await client.storageState()).cookies;
    try {
      return await client.fetch(url, {
        timeout: own.actionTimeout,
        ...options,
      });
    } finally {
      // Copy back only the changed cookies, since the page may have set others meanwhile.
      const { cookies } = this.isDisposed ? { cookies: given } : await client.storageState();
      const notIn = (list: object[]) => (cookie: object) =>
        !list.some((each) => isDeepStrictEqual(each, cookie));
      for (const { name, domain, path } of given.filter(notIn(cookies)))
        await jar.clear({ name, domain, path });
      jar.add(cookies.filter(notIn(given)));
    }
  }
}
