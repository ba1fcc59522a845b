/** A context's cookies, also in the form that Playwright gives them. */

import { Cookie, CookieJar } from "tough-cookie";

const MAX_COOKIE_BYTES = 4096;

export interface CookieData {
  name: string;
  value: string;
  url?: string;
  domain?: string;
  path?: string;
  expires?: number;
  httpOnly?: boolean;
  secure?: boolean;
  sameSite?: string;
}

function toData(cookie: Cookie): CookieData {
  const expiry = cookie.expiryTime() ?? Infinity;
  return {
    name: cookie.key,
    value: cookie.value,
    domain: `${cookie.hostOnly ? "" : "."}${cookie.domain}`,
    path: cookie.path ?? "/",
    expires: expiry === Infinity ? -1 : expiry / 1000,
    httpOnly: cookie.httpOnly,
    secure: cookie.secure,
    sameSite: { strict: "Strict", none: "None" }[cookie.sameSite ?? ""] ?? "Lax",
  };
}

export class Cookies {
  readonly jar = new CookieJar(undefined, { rejectPublicSuffixes: false, looseMode: true });

  /** Takes a `Set-Cookie` line, or drops it as Chromium would. */
  keep(line: string, url: string, http: boolean): void {
    const cookie = Cookie.parse(line, { loose: true });
    if (!cookie || (cookie.sameSite === "none" && !cookie.secure)) return;
    if (Buffer.byteLength(cookie.key + cookie.value) > MAX_COOKIE_BYTES) return;
    this.jar.setCookieSync(cookie, url, { http, ignoreError: true });
  }

  add(cookies: CookieData[]): void {
    for (const {
      name,
      value,
      url,
      domain,
      path,
      expires = -1,
      httpOnly,
      secure,
      sameSite,
    } of cookies) {
      if (!url && !(domain && path))
        throw new Error("Cookie should have a url or a domain/path pair");
      const cookie = new Cookie({
        key: name,
        value,
        path: path ?? new URL(".", url).pathname,
        domain: domain?.startsWith(".") ? domain.slice(1) : null,
        expires: expires < 0 ? "Infinity" : new Date(expires * 1000),
        httpOnly,
        secure,
        sameSite: sameSite?.toLowerCase(),
      });
      this.jar.setCookieSync(cookie, url ?? `https://${domain?.replace(/^\./, "")}${path}`);
    }
  }

  async list(urls: string | string[] = []): Promise<CookieData[]> {
    const wanted = [urls].flat();
    const found = wanted.length
      ? wanted.flatMap((url) => this.jar.getCookiesSync(url))
      : await this.jar.store.getAllCookies();
    return [...new Set(found)]
      .filter((cookie) => (cookie.expiryTime() ?? Infinity) > Date.now())
      .map(toData);
  }

  async clear(
    filter: Partial<Record<"name" | "domain" | "path", string | RegExp>> = {},
  ): Promise<void> {
    for (const cookie of await this.jar.store.getAllCookies()) {
      const data = toData(cookie);
      const isChosen = Object.entries(filter).every(([field, wanted]) => {
        const actual = String(data[field as keyof typeof filter]);
        return typeof wanted === "string" ? actual === wanted : wanted.test(actual);
      });
      if (isChosen) await this.jar.store.removeCookie(cookie.domain, cookie.path, cookie.key);
    }
  }
}
