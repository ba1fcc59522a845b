/** `cookieStore`, on top of `document.cookie`. */

import type { Environment } from "./environment";
import { classOf } from "./unsupported-apis";
import { service } from "./services";

interface Cookie {
  name: string;
  value: string;
  path?: string;
  domain?: string;
  expires?: number;
  sameSite?: string;
}

/** The cookie jar has no change events, so it is polled once per animation frame. */
const FRAME = 16;

export function cookieStore(environment: Environment): object {
  const { window, loop } = environment;
  const read = (): Cookie[] =>
    Array.from(window.document.cookie.matchAll(/(?:^|; )([^=;]*)=([^;]*)/g), ([, name, value]) => ({
      name,
      value,
    }));
  const named = (query?: string | Partial<Cookie>): Cookie[] => {
    const wanted = typeof query === "string" ? query : query?.name;
    return read().filter(({ name }) => name === (wanted ?? name));
  };
  const write = ({
    name,
    value,
    path = "/",
    domain,
    expires,
    sameSite = "strict",
  }: Cookie): void => {
    const end = typeof expires === "number" && `Expires=${new Date(expires).toUTCString()}`;
    const parts = [
      `${name}=${value}`,
      `Path=${path}`,
      `SameSite=${sameSite}`,
      "Secure",
      domain && `Domain=${domain}`,
      end,
    ];
    window.document.cookie = parts.filter(Boolean).join("; ");
  };
  const fieldsOf = (given: string | Cookie): Cookie =>
    typeof given === "string" ? { name: given, value: "" } : given;

  let known: Cookie[] | undefined;
  const watch = (): void => {
    const [before = read(), now] = [known, (known = read())];
    const changed = now.filter(
      ({ name, value }) => !before.some((each) => each.name === name && each.value === value),
    );
    const deleted = before
      .filter(({ name }) => !now.some((each) => each.name === name))
      .map(({ name }) => ({ name }));
    loop.after(FRAME, watch);
    if (changed.length + deleted.length)
      store.dispatchEvent(
        Reflect.construct(classOf(window, "CookieChangeEvent"), ["change", { changed, deleted }]),
      );
  };
  const store: EventTarget = service(environment, "CookieStore", {
    get: async (query: string | Cookie) => named(query)[0] ?? null,
    getAll: async (query?: string | Cookie) => named(query),
    set: async (given: string | Cookie, value = "") =>
      write({ ...fieldsOf(given), ...(value && { value }) }),
    delete: async (given: string | Cookie) => write({ ...fieldsOf(given), value: "", expires: 0 }),
    addEventListener(...args: Parameters<EventTarget["addEventListener"]>) {
      if (!known) watch();
      window.EventTarget.prototype.addEventListener.apply(store, args);
    },
    set onchange(listener: EventListener) {
      store.addEventListener("change", listener);
    },
  });
  return store;
}
