/** `localStorage`, `sessionStorage` and `document.cookie`. */

import { defineAll, type DomWindow } from "../base/patch";
import type { ContextState } from "./context-state";

const MAX_STORED_CHARACTERS = 5 * 2 ** 20;

export type Area = Map<string, string>;

/** One storage area for each origin. */
export class Areas extends Map<string, Area> {
  of(origin: string): Area {
    const area = this.get(origin) ?? new Map<string, string>();
    this.set(origin, area);
    return area;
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
  window: DomWindow,
  { cookies, localStorage }: Pick<ContextState, "cookies" | "localStorage">,
  session: Areas,
  tellOthers: (change: object) => void,
): void {
  const { origin, protocol } = window.location;
  const Storage = storageClass();
  defineAll(window, { Storage });
  for (const [name, areas] of Object.entries({
    localStorage,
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
    get: () => cookies.jar.getCookieStringSync(window.location.href, { http: false }),
    set: (text) => cookies.keep(String(text), window.location.href, false),
    configurable: true,
  });
}
