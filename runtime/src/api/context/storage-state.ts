/** Playwright's `storageState`: a context's cookies and local storage. */

import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";

import type { ContextState } from "../../loader/context-state";
import type { CookieData } from "../../network/cookies";
import type { Driver } from "../driver";
import { checkOptions, guarded } from "../unsupported-members";

export interface StorageState {
  cookies?: CookieData[];
  origins?: { origin: string; localStorage: { name: string; value: string }[] }[];
}

type Stores = Pick<ContextState, "cookies" | "localStorage">;

async function readState(file: string): Promise<StorageState> {
  const text = await readFile(file, "utf8").catch((cause: unknown) => {
    throw new Error(
      `Cannot read the storage state ${file}. If a Playwright set-up writes it, run that first.`,
      { cause },
    );
  });
  return JSON.parse(text) as StorageState;
}

export async function restoreState(storage: Stores, given: string | StorageState): Promise<void> {
  const { cookies = [], origins = [] } = typeof given === "string" ? await readState(given) : given;
  storage.cookies.add(cookies);
  for (const { origin, localStorage } of origins) {
    for (const { name, value } of localStorage) storage.localStorage.of(origin).set(name, value);
  }
}

export async function saveState(
  storage: Stores,
  options: { path?: string } = {},
): Promise<StorageState> {
  checkOptions("context.storageState", options, ["path"]);
  const origins = Array.from(storage.localStorage, ([origin, area]) => ({
    origin,
    localStorage: Array.from(area, ([name, value]) => ({ name, value })),
  }));
  const state = {
    cookies: await storage.cookies.list(),
    origins: origins.filter(({ localStorage }) => localStorage.length),
  };
  if (options.path) {
    await mkdir(path.dirname(options.path), { recursive: true });
    await writeFile(options.path, JSON.stringify(state, undefined, 2));
  }
  return state;
}

/** `page.localStorage` and `page.sessionStorage`. */
export function webStorage(driver: () => Driver, name: "localStorage" | "sessionStorage"): object {
  const use = <T>(action: (storage: Storage) => T): Promise<T> =>
    driver().act(() => action(window[name]));
  return guarded("webStorage", {
    items: () =>
      use((storage) => Object.entries(storage).map(([key, value]) => ({ name: key, value }))),
    getItem: (key: string) => use((storage) => storage.getItem(key)),
    setItem: (key: string, value: string) => use((storage) => storage.setItem(key, value)),
    removeItem: (key: string) => use((storage) => storage.removeItem(key)),
    clear: () => use((storage) => storage.clear()),
  });
}
