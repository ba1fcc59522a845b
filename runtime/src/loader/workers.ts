/** Dedicated workers. Each has a global scope of its own, on the page's thread and clock. */

import vm from "node:vm";

import { unsupported } from "../base/errors";
import { defineAll, type DomWindow } from "../base/patch";
import { recordFailure } from "../base/running";
import { senderClass } from "../dom/event-handlers";
import { originOf } from "../network/headers";
import { NetworkFailure } from "../network/messages";
import { Code } from "./module-loader";
import type { Scope } from "./scope";
import type { Source } from "./script-cache";
import { clone } from "./structured-clone";

/** What a worker has of its page's globals. The rest come from `equip`. */
const INHERITED =
  "console navigator Event EventTarget CustomEvent MessageEvent ErrorEvent DOMException BroadcastChannel indexedDB IDBKeyRange IDBRequest IDBTransaction IDBDatabase IDBObjectStore IDBIndex IDBCursor";

type Transfer = Transferable[] | StructuredSerializeOptions;

function message(data: unknown, how: Transfer = []): object {
  const transfer = (Array.isArray(how) ? how : how.transfer) ?? [];
  const ports = transfer.filter((each) => each instanceof MessagePort);
  return clone({ data, ports, origin: "" }, { transfer });
}

/** `importScripts` cannot wait here, so the addresses that a script spells out are fetched beforehand. */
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
async function load(scope: Scope, isModule: boolean): Promise<() => unknown> {
  const code = new Code(scope);
  const url = new URL(scope.url);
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

/** `equip` gives a new scope its timers and web APIs. */
export function installWorkers(parent: Scope, equip: (scope: Scope) => void): void {
  const later = Reflect.get(parent.window, "setImmediate") as (task: () => void) => void;

  class Worker extends senderClass(parent, "message messageerror error") {
    declare postMessage: (data: unknown, transfer?: Transfer) => void;
    declare terminate: () => void;

    constructor(address: string | URL, { type, name = "" }: WorkerOptions = {}) {
      super();
      const url = new URL(address, parent.baseURL);
      if (
        url.protocol !== "data:" &&
        url.origin !== originOf(parent.url) &&
        url.protocol !== "blob:"
      )
        throw new DOMException(
          `Script at '${url}' cannot be accessed from this origin.`,
          "SecurityError",
        );
      const context = vm.createContext();
      const self: DomWindow = vm.runInContext("this", context);
      const life = new AbortController();
      const report = (error: unknown): void => {
        let isHandled = false;
        const preventDefault = (): void => void (isHandled = true);
        this.emit("error", {
          message: `Uncaught ${String(error)}`,
          filename: url.href,
          preventDefault,
        });
        if (!isHandled) parent.report(error);
      };
      const { network, track } = parent;
      const scope = {
        window: self,
        vm: context,
        network,
        track,
        report,
        closed: life.signal,
        url: url.href,
        baseURL: url.href,
      };
      const attempt = (task: () => unknown): void => {
        try {
          if (!life.signal.aborted) Promise.resolve(task()).catch(report);
        } catch (error) {
          report(error);
        }
      };
      const listeners = new Set<EventListener>();
      for (const each of INHERITED.split(" "))
        defineAll(self, { [each]: Reflect.get(parent.window, each) });
      defineAll(self, {
        self,
        name,
        location: url,
        navigator: Object.fromEntries(
          ["userAgent", "language", "languages", "onLine", "hardwareConcurrency"].map((key) => [
            key,
            Reflect.get(parent.window.navigator, key),
          ]),
        ),
        onmessage: null,
        addEventListener: (kind: string, listener: EventListener) =>
          void (kind === "message" && listeners.add(listener)),
        removeEventListener: (_: string, listener: EventListener) =>
          void listeners.delete(listener),
        postMessage: (data: unknown, transfer?: Transfer) => {
          const sent = message(data, transfer);
          if (!life.signal.aborted) later(() => isTerminated || this.emit("message", sent));
        },
        close: () => queueMicrotask(() => life.abort()),
      });
      equip(scope);

      let isTerminated = false;
      this.terminate = () => {
        isTerminated = true;
        life.abort();
      };
      parent.closed.addEventListener("abort", this.terminate);
      // The address of a blob is read now, since it is often revoked on the next line.
      const started = track(load(scope, type === "module")).then(attempt, (error: Error) => {
        if (error instanceof NetworkFailure) this.emit("error");
        else if (error.name === "SyntaxError") report(error);
        else recordFailure(error);
      });
      this.postMessage = (data, transfer) => {
        const event = {
          type: "message",
          target: self,
          ...message(data, transfer),
        } as unknown as MessageEvent;
        const deliver = (): void => {
          for (const listener of [self.onmessage, ...listeners])
            attempt(() => listener?.call(self, event));
        };
        void started.then(() => later(deliver));
      };
    }
  }
  defineAll(parent.window, { Worker });
}
