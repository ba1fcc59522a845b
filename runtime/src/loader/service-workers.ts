/**
 * Passive service workers, such as one for push messages. The script runs as far as its activation. A worker that
 * handles `fetch`, does I/O, is sent a message or fails needs a browser.
 */

import vm from "node:vm";

import { approximate } from "../base/capabilities";
import { unsupported, UnsupportedError } from "../base/errors";
import { defineAll, type DomWindow, newEvent } from "../base/patch";
import { recordFailure } from "../base/current-run";
import { originOf } from "../network/headers";
import { deferred, type Environment, shared } from "../platform/environment";
import { WORKER_GLOBALS } from "../platform/interfaces";
import { addLackingGlobal } from "../platform/unsupported-apis";
import { service } from "../platform/services";
import type { Scope } from "./scope";
import { loadWorkerScript } from "./workers";

type Page = Environment & Scope;
type Listener = (event: object) => unknown;

/** What a context's pages know of a worker that is active. */
interface Registered {
  scope: string;
  scriptURL: string;
}

const INHERITED = "console URL URLSearchParams TextEncoder TextDecoder atob btoa origin";

/** Runs the script and its `install` and `activate` listeners. Resolves to whether it has claimed its pages. */
async function activate(page: Page, url: URL, scope: string, isModule: boolean): Promise<boolean> {
  const self = vm.createContext(vm.constants.DONT_CONTEXTIFY) as DomWindow;
  const listeners: [string, Listener][] = [];
  let hasClaimed = false;
  for (const name of INHERITED.split(" ")) Reflect.set(self, name, Reflect.get(page.window, name));
  const only = (name: string, members: object): object =>
    new Proxy(members, {
      get: (_, key) =>
        Reflect.get(members, key) ?? unsupported(`A service worker's ${name}.${String(key)}`),
    });
  defineAll(self, {
    self,
    location: url,
    addEventListener: (type: string, listener: Listener) => void listeners.push([type, listener]),
    skipWaiting: async () => {},
    clients: only("clients", { claim: async () => void (hasClaimed = true) }),
    registration: only("registration", { scope }),
    ...Object.fromEntries(["caches", "indexedDB"].map((name) => [name, only(name, {})])),
  });
  for (const name of WORKER_GLOBALS)
    if (!(name in self) && !name.startsWith("on")) addLackingGlobal(self, name);
  const { network, track, report, closed } = page;
  const own = { window: self, vm: self, network, track, report, closed };
  const run = await loadWorkerScript({ ...own, url: url.href, baseURL: url.href }, url, isModule);
  await run();
  const listenersOf = (type: string): Listener[] =>
    [...listeners, [type, Reflect.get(self, `on${type}`)]].flatMap(([each, listener]) =>
      each === type && listener ? [listener] : [],
    );
  if (listenersOf("fetch").length) unsupported("A service worker that handles requests");
  for (const type of ["install", "activate"]) {
    const waits: unknown[] = [];
    const event = only("event", { type, waitUntil: (wait: unknown) => void waits.push(wait) });
    await Promise.all([...listenersOf(type).map((listener) => listener(event)), ...waits]);
  }
  return hasClaimed;
}

/** The page's `navigator.serviceWorker`. */
export function serviceWorkerContainer(page: Page, warn: (text: string) => void): object {
  const { window, loop } = page;
  const registered = shared(page, "service workers", () => new Map<string, Registered>());
  const views = new Map<Registered, ServiceWorkerRegistration>();
  const ready = deferred<object>(page);

  const viewOf = (known: Registered): ServiceWorkerRegistration => {
    approximate("service-worker");
    const { scope, scriptURL } = known;
    const members = {
      scope,
      installing: null,
      waiting: null,
      active: service(page, "ServiceWorker", { scriptURL, state: "activated" }),
      updateViaCache: "imports",
      pushManager: service(page, "PushManager", { getSubscription: async () => null }),
      getNotifications: async () => new window.Array(),
      unregister: async () => registered.delete(scope),
    };
    if (!views.has(known))
      views.set(known, service(page, "ServiceWorkerRegistration", members) as never);
    return views.get(known)!;
  };
  const matching = (url: string): Registered | undefined =>
    [...registered.values()]
      .filter(({ scope }) => url.startsWith(scope))
      .sort((a, b) => b.scope.length - a.scope.length)[0];

  /** The events of a first installation, each in a task of its own. */
  const announce = (known: Registered, hasClaimed: boolean): void => {
    const view = viewOf(known);
    const worker = view.active!;
    const move = (state: string, place: string): void => {
      defineAll(view, { installing: null, waiting: null, active: null, [place]: worker });
      defineAll(worker, { state });
    };
    move("installing", "installing");
    loop.queue(() => view.dispatchEvent(newEvent(window, "updatefound")));
    for (const state of ["installed", "activating", "activated"])
      loop.queue(() => {
        move(state, state === "installed" ? "waiting" : "active");
        worker.dispatchEvent(newEvent(window, "statechange"));
        if (state !== "activating" || matching(page.url) !== known) return;
        ready.resolve(view);
        if (!hasClaimed) return;
        defineAll(container, { controller: worker });
        container.dispatchEvent(newEvent(window, "controllerchange"));
      });
  };

  const register = async (address: string, options: RegistrationOptions = {}): Promise<object> => {
    const url = new URL(address, page.baseURL);
    const folder = new URL(".", url).href;
    const scope = options.scope ? new URL(options.scope, page.baseURL).href : folder;
    const earlier = registered.get(scope);
    const isAllowed =
      url.origin === originOf(page.url) && page.guard?.allows(url.href, "worker") !== false;
    if (!isAllowed || !scope.startsWith(folder) || (earlier && earlier.scriptURL !== url.href))
      throw new Error("The browser has more to check");
    if (earlier) return viewOf(earlier);
    const hasClaimed = await activate(page, url, scope, options.type === "module");
    if (!registered.has(scope)) {
      registered.set(scope, { scope, scriptURL: url.href });
      announce(registered.get(scope)!, hasClaimed);
    }
    return viewOf(registered.get(scope)!);
  };

  const current = matching(page.url);
  if (current) ready.resolve(viewOf(current));
  const container = service(page, "ServiceWorkerContainer", {
    controller: current ? viewOf(current).active : null,
    ready: ready.promise,
    async getRegistration(url = page.url) {
      const found = matching(new URL(url, page.baseURL).href);
      return found && viewOf(found);
    },
    getRegistrations: async () =>
      window.Array.from(registered.values())
        .filter(({ scope }) => originOf(scope) === originOf(page.url))
        .map(viewOf),
    startMessages() {},
    async register(address: string, options?: RegistrationOptions) {
      if (page.settings.serviceWorkers === "block")
        return warn("Service Worker registration blocked by Playwright");
      return page.track(register(address, options)).catch((error: unknown) => {
        if (!page.closed.aborted && !(error instanceof UnsupportedError))
          recordFailure(new UnsupportedError("A service worker that does not simply register"));
        return new Promise(() => {});
      });
    },
  });
  return container;
}
