/** Dedicated workers. Each has a global scope of its own, on the page's thread and clock. */

import vm from "node:vm";

import { unsupported } from "../base/errors";
import { define, defineAll, type DomWindow } from "../base/patch";
import { recordFailure } from "../base/current-run";
import { senderClass } from "../dom/event-handlers";
import { originOf } from "../network/headers";
import { NetworkFailure } from "../network/messages";
import type { EventLoop } from "../platform/environment";
import { isGated, WORKER_GLOBALS, WORKER_NAVIGATOR } from "../platform/interfaces";
import { addLackingGlobal } from "../platform/unsupported-apis";
import { message, messageEvent, type Transfer } from "../platform/messaging";
import { defineLazy, handlerProperty } from "../platform/properties";
import { Code } from "./module-loader";
import type { Scope } from "./scope";
import type { Source } from "./script-cache";

/** The page's globals that a worker gets at once. Other classes are copied on first use. */
const INHERITED =
  "console Event EventTarget MessageEvent ErrorEvent DOMException indexedDB origin crossOriginIsolated";

/** `importScripts` cannot block here, so the literal URLs in a script are fetched in advance. */
async function fetchImports(
  code: Code,
  { text }: Source,
  base: string,
  found: Map<string, Source | undefined>,
): Promise<void> {
  for (const [, list = ""] of text.matchAll(/\bimportScripts\(([^()]*)\)/g)) {
    for (const [, , address = ""] of list.matchAll(/(["'`])(.*?)\1/g)) {
      const url = URL.canParse(address, base) ? new URL(address, base).href : "";
      if (found.has(url)) continue;
      const source = await code.fetch(url, null).catch(() => undefined);
      found.set(url, source);
      if (source) await fetchImports(code, source, base, found);
    }
  }
}

/** Resolves to a function that runs the worker's script. */
export async function loadWorkerScript(
  scope: Scope,
  url: URL,
  isModule: boolean,
): Promise<() => unknown> {
  const code = new Code(scope);
  if (isModule) return code.load(url.href);
  const source = await code.fetch(url.href, null);
  const imports = new Map<string, Source | undefined>();
  await fetchImports(code, source, url.href, imports);
  defineAll(scope.window, {
    importScripts(...addresses: string[]) {
      for (const { href } of addresses.map((address) => new URL(address, url))) {
        if (!imports.has(href)) unsupported(`importScripts of a computed address (${href})`);
        const imported = imports.get(href);
        if (!imported)
          throw new DOMException(`The script at '${href}' failed to load.`, "NetworkError");
        code.run(imported);
      }
    },
  });
  return () => code.run(source);
}

/** Makes the global object an event target. A listener's error is reported to the worker, not the page. */
function addEvents(self: DomWindow, attempt: (task: () => unknown) => void): void {
  const target = new self.EventTarget();
  const guards = new WeakMap<object, EventListener>();
  const guard = (listener: EventListenerOrEventListenerObject): EventListener => {
    const call = (event: Event): unknown =>
      typeof listener === "function" ? listener.call(self, event) : listener.handleEvent(event);
    if (!guards.has(listener)) guards.set(listener, (event) => attempt(() => void call(event)));
    return guards.get(listener)!;
  };
  for (const name of ["addEventListener", "removeEventListener"] as const)
    define(self, name, (type: string, listener: EventListener, options?: boolean) =>
      target[name](type, listener && guard(listener), options),
    );
  define(self, "dispatchEvent", (event: Event) => target.dispatchEvent(event));
}

/** Gives a worker the rest of Chromium's globals: its page's classes, or stand-ins. */
function completeScope(self: DomWindow, page: DomWindow): void {
  for (const name of ["requestIdleCallback", "cancelIdleCallback"])
    Reflect.deleteProperty(self, name);
  for (const name of WORKER_GLOBALS) {
    if (name in self || (isGated(name) && !self.isSecureContext)) continue;
    if (name.startsWith("on"))
      Object.defineProperty(self, name, {
        ...handlerProperty(name, self.addEventListener),
        configurable: true,
      });
    else if (/^[A-Z]/.test(name) && name in page)
      defineLazy(self, name, () => Reflect.get(page, name));
    else addLackingGlobal(self, name);
  }
  for (const name of ["WorkerGlobalScope", "DedicatedWorkerGlobalScope"])
    define(Reflect.get(self, name), Symbol.hasInstance, (value: unknown) => value === self);
  for (const name of WORKER_NAVIGATOR)
    if (name in page.navigator)
      Object.defineProperty(self.navigator, name, { get: () => Reflect.get(page.navigator, name) });
}

/** `equip` gives a new scope its timers and web APIs. */
export function installWorkers(
  parent: Scope,
  pageLoop: EventLoop,
  equip: (scope: Scope) => void,
): void {
  class Worker extends senderClass(parent, "message messageerror error") {
    #life = new AbortController();
    #isTerminated = false;
    #send: (sent: object) => void;

    constructor(address: string | URL, { type, name = "" }: WorkerOptions = {}) {
      super();
      const url = new URL(address, parent.baseURL);
      if (!/^(data|blob):$/.test(url.protocol) && url.origin !== originOf(parent.url))
        throw new DOMException(
          `Script at '${url}' cannot be accessed from this origin.`,
          "SecurityError",
        );
      const context = vm.createContext(vm.constants.DONT_CONTEXTIFY);
      const self = context as DomWindow;
      const closed = this.#life.signal;
      let isReporting = false;
      const report = (error: unknown): void => {
        const fields = {
          message: `Uncaught ${String(error)}`,
          filename: url.href,
          cancelable: true,
        };
        const isNested = isReporting;
        isReporting = true;
        const isUnhandled =
          isNested || self.dispatchEvent(new self.ErrorEvent("error", { ...fields, error }));
        isReporting = isNested;
        if (isUnhandled && this.dispatchEvent(new self.ErrorEvent("error", fields)))
          parent.report(error);
      };
      const attempt = (task: () => unknown): void => {
        try {
          if (!closed.aborted) Promise.resolve(task()).catch(report);
        } catch (error) {
          report(error);
        }
      };
      const { network, track } = parent;
      const scope = {
        window: self,
        vm: context,
        network,
        track,
        report,
        closed,
        // Node's blob URLs contain no origin.
        url: url.protocol === "blob:" ? parent.url : url.href,
        baseURL: url.href,
      };
      for (const each of INHERITED.split(" ")) define(self, each, Reflect.get(parent.window, each));
      addEvents(self, attempt);
      defineAll(self, {
        self,
        name,
        location: url,
        navigator: {},
        postMessage: (data: unknown, transfer?: Transfer) => {
          const sent = message(data, transfer);
          if (!closed.aborted)
            pageLoop.queue(
              () => this.#isTerminated || this.dispatchEvent(messageEvent(parent.window, sent)),
            );
        },
        close: () => queueMicrotask(() => this.#life.abort()),
      });
      equip(scope);
      installWorkers(scope, pageLoop, equip);
      completeScope(self, parent.window);

      parent.closed.addEventListener("abort", () => this.terminate());
      // A blob URL is read now, since it is often revoked on the next line.
      const started = track(loadWorkerScript(scope, url, type === "module")).then(
        attempt,
        (error: Error) => {
          if (error instanceof NetworkFailure) this.emit("error");
          else if (error.name === "SyntaxError") report(error);
          else recordFailure(error);
        },
      );
      this.#send = (sent) =>
        void started.then(() => pageLoop.queue(() => self.dispatchEvent(messageEvent(self, sent))));
    }

    postMessage(data: unknown, transfer?: Transfer): void {
      this.#send(message(data, transfer));
    }

    terminate(): void {
      this.#isTerminated = true;
      this.#life.abort();
    }
  }
  defineAll(parent.window, { Worker });
}
