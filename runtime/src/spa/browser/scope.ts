/** A place where the app's code runs: a page's window, or a worker. */

import type { Context as VmContext } from "node:vm";

import type { Network } from "../network/network";
import { define, type PageWindow } from "./emulator";

export interface Scope {
  readonly window: PageWindow;
  readonly vm: VmContext;
  readonly network: Network;
  /** Aborted when the page or worker has gone. */
  readonly closed: AbortSignal;
  readonly url: string;
  /** What relative addresses are resolved against. */
  readonly baseURL: string;
  /** Takes an error that the app's code did not catch. */
  report(error: unknown, isRejection?: boolean): void;
  /** Makes the test wait for code that is on its way, as it would have for a slower browser. */
  track<T>(loading: Promise<T>): Promise<T>;
}

export interface Sender extends EventTarget {
  /** Sends an event as a browser would: to the listeners and to the `on...` property. */
  emit(type: string, fields?: object): void;
}

/** The base of a class such as WebSocket, with a handler property for each of the event types. */
export function senderClass(scope: Scope, types: string): new () => Sender {
  const { window } = scope;
  const handlers = new WeakMap<object, Map<string, unknown>>();
  let sending: Event | undefined;
  class Base extends window.EventTarget {
    emit(type: string, fields: object = {}): void {
      if (scope.closed.aborted) return;
      const outer = sending;
      sending = new window.Event(type, { cancelable: type === "error" });
      define(sending, { ...fields });
      this.dispatchEvent(sending);
      sending = outer;
    }
  }
  for (const type of types.split(" ")) {
    Object.defineProperty(Base.prototype, `on${type}`, {
      configurable: true,
      get(this: Base) {
        // Some versions of happy-dom would call the handler a second time.
        return (sending?.type !== type && handlers.get(this)?.get(type)) || null;
      },
      set(this: Base, handler: unknown) {
        const own = handlers.get(this) ?? new Map<string, unknown>();
        handlers.set(this, own);
        if (!own.has(type))
          this.addEventListener(type, (event) =>
            (own.get(type) as EventListener | null)?.call(this, event),
          );
        own.set(type, typeof handler === "function" ? handler : null);
      },
    });
  }
  return Base;
}
