/** A context's cookies, also in the form that Playwright gives them. */

import { Cookie, CookieJar } from "tough-cookie";

import { isTrustworthy, relation, siteOf } from "./headers";
import type { HeaderMap } from "./messages";

const MAX_COOKIE_BYTES = 4096;
const MAX_AGE = 400 * 86_400_000;
/** For how long a cookie without `SameSite` is sent with a cross-site POST (Chromium's "Lax+POST"). */
const POST_GRACE = 120_000;

/** Where a request comes from. */
export interface Sender {
  /** The URL of the page or worker. Empty for the test itself. */
  from: string;
  /** The address of the outermost page, for a request of a frame. */
  top?: string;
  /** The request's method, if it is a top-level navigation. */
  navigation?: string;
}

function isCrossSite(url: string, { from, top }: Sender): boolean {
  // A blank frame belongs to the site of its page.
  return [top && from.startsWith("about:") ? "" : from, top].some(
    (each) => each && relation(url, each) === "cross-site",
  );
}

function partitionOf(url: string, { from, top, navigation }: Sender): string {
  return siteOf(navigation ? url : (top ?? (from || url)));
}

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
  partitionKey?: string;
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

  /** The cookies that were rejected or withheld, by name only. Shown when a test fails. */
  readonly refusals = new Set<string>();
  private readonly partitions = new WeakMap<Cookie, string>();

  /** Stores a `Set-Cookie` line, or rejects it as Chromium would. */
  keep(line: string, url: string, http: boolean, sender: Sender = { from: "" }): void {
    const cookie = Cookie.parse(line, { loose: true });
    if (!cookie) return;
    const reject = (reason: string): void =>
      void this.refusals.add(`"${cookie.key}" from ${new URL(url).host} was rejected: ${reason}`);
    if (Buffer.byteLength(cookie.key + cookie.value) > MAX_COOKIE_BYTES)
      return reject(`it is over ${MAX_COOKIE_BYTES} bytes`);
    const isPartitioned = cookie.extensions?.some((each) => /^partitioned\b/i.test(each));
    if (cookie.secure ? !isTrustworthy(url) : cookie.sameSite === "none" || isPartitioned)
      return reject(cookie.secure ? "Secure needs HTTPS" : "it lacks Secure");
    if (cookie.sameSite !== "none" && !sender.navigation && isCrossSite(url, sender))
      return reject("a cross-site cookie needs SameSite=None");
    // tough-cookie counts Max-Age from the latest access.
    const life = cookie.maxAge === null ? cookie.TTL() : Number(cookie.maxAge) * 1000;
    if (life < Infinity)
      cookie.expires = new Date(Date.now() + Math.min(Math.max(life, -1), MAX_AGE));
    cookie.maxAge = null;
    if (isPartitioned) this.partitions.set(cookie, partitionOf(url, sender));
    if (!this.jar.setCookieSync(cookie, url, { http, ignoreError: true }))
      reject("its Domain, prefix or HttpOnly does not fit");
  }

  /** A cross-site request gets only the cookies whose `SameSite` allows it. */
  header(url: string, sender: Sender = { from: "" }): HeaderMap {
    const { navigation } = sender;
    const isSent = (cookie: Cookie): boolean => {
      const { sameSite, creation } = cookie;
      const partition = this.partitions.get(cookie);
      if (partition && partition !== partitionOf(url, sender)) return false;
      if (sameSite === "none" || !isCrossSite(url, sender)) return true;
      if (!navigation || sameSite === "strict") return false;
      return navigation === "GET" || (!sameSite && Date.now() - Number(creation) < POST_GRACE);
    };
    const withhold = (cookie: Cookie): void => {
      const reason = this.partitions.has(cookie)
        ? "Partitioned"
        : `SameSite=${toData(cookie).sameSite}`;
      this.refusals.add(
        `"${cookie.key}" was withheld from a cross-site request to ${new URL(url).host}: it is ${reason}`,
      );
    };
    const cookie = this.jar
      .getCookiesSync(url.replace(/^ws/, "http"), { sort: true })
      .filter((each) => isSent(each) || withhold(each))
      .map((each) => each.cookieString())
      .join("; ");
    return cookie ? { cookie } : {};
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
      partitionKey,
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
      if (partitionKey) this.partitions.set(cookie, siteOf(partitionKey));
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
      .map((cookie) => {
        const partitionKey = this.partitions.get(cookie)?.replace(":", "://");
        return { ...toData(cookie), ...(partitionKey && { partitionKey }) };
      });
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
