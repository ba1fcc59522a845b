/** What outlives a page load: cookies and web storage, and Playwright's `storageState` form of them. */

import { Cookie, CookieJar } from "tough-cookie";

import { define, type PageWindow } from "./emulator";

const MAX_COOKIE_BYTES = 4096;
const MAX_STORED_CHARACTERS = 5 * 2 ** 20;

export type Area = Map<string, string>;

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

export interface StorageState {
  cookies?: CookieData[];
  origins?: { origin: string; localStorage: { name: string; value: string }[] }[];
}

/** One storage area for each origin. */
export class Areas extends Map<string, Area> {
  of(origin: string): Area {
    const area = this.get(origin) ?? new Map<string, string>();
    this.set(origin, area);
    return area;
  }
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

export class Store {
  readonly jar = new CookieJar(undefined, { rejectPublicSuffixes: false, looseMode: true });
  readonly local = new Areas();

  restore({ cookies = [], origins = [] }: StorageState): void {
    this.addCookies(cookies);
    for (const { origin, localStorage } of origins) {
      for (const { name, value } of localStorage) this.local.of(origin).set(name, value);
    }
  }

  async state(): Promise<StorageState> {
    const origins = Array.from(this.local, ([origin, area]) => ({
      origin,
      localStorage: Array.from(area, ([name, value]) => ({ name, value })),
    }));
    return {
      cookies: await this.cookies(),
      origins: origins.filter(({ localStorage }) => localStorage.length),
    };
  }

  /** Takes a `Set-Cookie` line, or drops it as Chromium would. */
  keepCookie(line: string, url: string, http: boolean): void {
    const cookie = Cookie.parse(line, { loose: true });
    if (!cookie || (cookie.sameSite === "none" && !cookie.secure)) return;
    if (Buffer.byteLength(cookie.key + cookie.value) > MAX_COOKIE_BYTES) return;
    this.jar.setCookieSync(cookie, url, { http, ignoreError: true });
  }

  addCookies(cookies: CookieData[]): void {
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

  async cookies(urls: string | string[] = []): Promise<CookieData[]> {
    const wanted = [urls].flat();
    const found = wanted.length
      ? wanted.flatMap((url) => this.jar.getCookiesSync(url))
      : await this.jar.store.getAllCookies();
    return [...new Set(found)]
      .filter((cookie) => (cookie.expiryTime() ?? Infinity) > Date.now())
      .map(toData);
  }

  async clearCookies(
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

function put(area: Area, key: string, value: string): Area {
  let size = key.length + value.length;
  for (const [name, text] of area) if (name !== key) size += name.length + text.length;
  if (size <= MAX_STORED_CHARACTERS) return area.set(key, value);
  throw new DOMException(`Setting the value of '${key}' exceeded the quota.`, "QuotaExceededError");
}

/** A class for each window, since apps and init scripts patch its prototype. */
function storageClass(): new (area: Area) => object {
  const areas = new WeakMap<object, Area>();
  const of = (storage: object): Area => areas.get(storage) as Area;
  return class Storage {
    constructor(area: Area) {
      const storage = new Proxy(this, {
        get: (target, key, self) =>
          key in target ? Reflect.get(target, key, self) : area.get(key as string),
        set: (target, key, value) =>
          typeof key === "symbol" || key in target
            ? Reflect.set(target, key, value)
            : !!put(area, key, String(value)),
        has: (target, key) => key in target || area.has(key as string),
        deleteProperty: (target, key) =>
          area.delete(key as string) || Reflect.deleteProperty(target, key),
        ownKeys: () => [...area.keys()],
        getOwnPropertyDescriptor: (_, key) =>
          area.has(key as string)
            ? { value: area.get(key as string), enumerable: true, configurable: true }
            : undefined,
      });
      areas.set(storage, area);
      return storage;
    }
    get length(): number {
      return of(this).size;
    }
    key(index: number): string | null {
      return [...of(this).keys()][index] ?? null;
    }
    getItem(key: unknown): string | null {
      return of(this).get(String(key)) ?? null;
    }
    setItem(key: unknown, value: unknown): void {
      put(of(this), String(key), String(value));
    }
    removeItem(key: unknown): void {
      of(this).delete(String(key));
    }
    clear(): void {
      of(this).clear();
    }
  };
}

/** The same area, with each change passed to `tell` as the fields of a `storage` event. */
function watched(area: Area, tell: (change: object) => void): Area {
  return new Proxy(area, {
    get(_, name) {
      const member: unknown = Reflect.get(area, name);
      if (typeof member !== "function") return member;
      return (key?: string, value?: string) => {
        const [oldValue, size] = [area.get(key as string) ?? null, area.size];
        const result: unknown = member.call(area, key, value);
        const newValue = area.get(key as string) ?? null;
        if (newValue !== oldValue || size !== area.size)
          tell({ key: key ?? null, oldValue, newValue });
        return result;
      };
    },
  });
}

export function installStorage(
  window: PageWindow,
  store: Store,
  session: Areas,
  tellOthers: (change: object) => void,
): void {
  const { origin, protocol } = window.location;
  const Storage = storageClass();
  define(window, { Storage });
  for (const [name, areas] of Object.entries({
    localStorage: store.local,
    sessionStorage: session,
  })) {
    const area = (): Area =>
      areas === session ? areas.of(origin) : watched(areas.of(origin), tellOthers);
    const storage = protocol.startsWith("http") && new Storage(area());
    const get = (): object => {
      if (storage) return storage;
      throw new DOMException(
        `Failed to read the '${name}' property: Access is denied for this document.`,
        "SecurityError",
      );
    };
    Object.defineProperty(window, name, { get, configurable: true });
  }
  Object.defineProperty(window.document, "cookie", {
    get: () => store.jar.getCookieStringSync(window.location.href, { http: false }),
    set: (text) => store.keepCookie(String(text), window.location.href, false),
    configurable: true,
  });
}
