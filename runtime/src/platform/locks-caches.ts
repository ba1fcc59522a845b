/** What the pages and workers of an origin share, besides web storage: locks and caches. */

import { type Environment, shared } from "./environment";
import { instance } from "./unsupported-apis";
import { service } from "./services";

interface LockRequest {
  name: string;
  mode: string;
  isHeld?: boolean;
  grant(): void;
  fail(error: unknown): void;
}

const ofOrigin = <Value>(environment: Environment, what: string, make: () => Value): Value =>
  shared(environment, `${what} ${new URL(environment.url).origin}`, make);

export function lockManager(environment: Environment): object {
  const { window, loop, closed } = environment;
  const queue = ofOrigin(environment, "locks", () => new Set<LockRequest>());
  const own = new Set<LockRequest>();
  const rivals = (name: string): LockRequest[] => [...queue].filter((each) => each.name === name);
  const mayHold = (request: LockRequest): boolean => {
    const all = rivals(request.name);
    const ahead = all.slice(0, all.indexOf(request));
    return ahead.every(({ mode }) => mode === "shared" && request.mode === "shared");
  };
  const update = (): void => {
    for (const request of queue) {
      if (request.isHeld || !mayHold(request)) continue;
      request.isHeld = true;
      request.grant();
    }
  };
  const release = (request: LockRequest): void => {
    for (const set of [queue, own]) set.delete(request);
    update();
  };
  closed.addEventListener("abort", () => own.forEach(release));

  const request = (
    name: string,
    options: LockOptions,
    use: (lock: object | null) => unknown,
  ): Promise<unknown> =>
    new Promise((resolve, fail) => {
      const { mode = "exclusive", ifAvailable, steal, signal } = options;
      const run = (lock: object | null): void =>
        loop.queue(
          () =>
            void (async () => use(lock))()
              .finally(() => release(made))
              .then(resolve, fail),
        );
      const made: LockRequest = {
        name,
        mode,
        fail,
        grant: () => run(instance(window, "Lock", { name, mode })),
      };
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => made.isHeld || (release(made), fail(signal.reason)));
      const robbed = steal ? rivals(name) : [];
      for (const rival of robbed) queue.delete(rival);
      for (const set of [queue, own]) set.add(made);
      for (const rival of robbed) {
        if (rival.isHeld)
          rival.fail(
            new window.DOMException(
              "Lock broken by another request with the 'steal' option.",
              "AbortError",
            ),
          );
        else queue.add(rival);
      }
      if (ifAvailable && !mayHold(made)) {
        queue.delete(made);
        run(null);
      }
      update();
    });
  const listed = (isHeld: boolean): object[] =>
    [...queue].filter((each) => !!each.isHeld === isHeld).map(({ name, mode }) => ({ name, mode }));
  return service(environment, "LockManager", {
    request: async (name: string, ...rest: never[]) =>
      request(String(name), rest.length > 1 ? rest[0] : {}, rest.at(-1)!),
    query: async () => ({ held: listed(true), pending: listed(false) }),
  });
}

type Stored = Map<string, { body: ArrayBuffer; init: ResponseInit }>;
type Key = string | URL | Request;

function cache(environment: Environment, stored: Stored): Pick<Cache, "match"> {
  const { window } = environment;
  const urlOf = (key: Key): string =>
    new URL((key as Request).url ?? key, environment.baseURL).href.split("#")[0];
  const matching = (key?: Key, { ignoreSearch }: CacheQueryOptions = {}): string[] => {
    const trimmed = (url: string): string => (ignoreSearch ? url.split("?")[0] : url);
    return [...stored.keys()].filter((url) => !key || trimmed(url) === trimmed(urlOf(key)));
  };
  const responses = (key?: Key, options?: CacheQueryOptions): Response[] =>
    matching(key, options).map((url) => {
      const { body, init } = stored.get(url)!;
      return new window.Response(body.byteLength ? body : null, init);
    });
  const put = async (key: Key, response: Response): Promise<void> => {
    if (((key as Request).method ?? "GET") !== "GET" || !urlOf(key).startsWith("http"))
      throw new window.TypeError("Failed to execute 'put' on 'Cache': the request is unsupported");
    const { status, statusText, headers } = response;
    stored.set(urlOf(key), {
      body: await response.arrayBuffer(),
      init: { status, statusText, headers: [...headers] },
    });
  };
  const add = async (key: Key): Promise<void> => {
    const response = await window.fetch(key);
    if (!response.ok)
      throw new window.TypeError("Failed to execute 'add' on 'Cache': Request failed");
    await put(key, response);
  };
  return service(environment, "Cache", {
    put,
    add,
    addAll: async (keys: Key[]) => void (await Promise.all(Array.from(keys, add))),
    match: async (key: Key, options?: CacheQueryOptions) => responses(key, options)[0],
    matchAll: async (key?: Key, options?: CacheQueryOptions) => responses(key, options),
    keys: async (key?: Key, options?: CacheQueryOptions) =>
      matching(key, options).map((url) => new window.Request(url)),
    delete: async (key: Key, options?: CacheQueryOptions) =>
      matching(key, options).map((url) => stored.delete(url)).length > 0,
  });
}

export function cacheStorage(environment: Environment): object {
  const all = ofOrigin(environment, "caches", () => new Map<string, Stored>());
  return service(environment, "CacheStorage", {
    open: async (name: string) =>
      cache(environment, all.get(name) ?? all.set(name, new Map()).get(name)!),
    has: async (name: string) => all.has(name),
    delete: async (name: string) => all.delete(name),
    keys: async () => environment.window.Array.from(all.keys()),
    async match(key: Key, options: MultiCacheQueryOptions = {}) {
      for (const [name, stored] of all) {
        const found =
          name === (options.cacheName ?? name) &&
          (await cache(environment, stored).match(key, options));
        if (found) return found;
      }
      return undefined;
    },
  });
}
