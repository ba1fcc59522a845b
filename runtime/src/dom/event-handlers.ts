/** Event targets that are not nodes, with handler properties such as `onload`. */

import { defineAll, type DomWindow, newEvent } from "../base/patch";

export interface Sender extends EventTarget {
  /** Sends an event as a browser would: to the listeners and to the `on...` property. */
  emit(type: string, fields?: object): void;
}

/** The base of a class such as WebSocket, with a handler property for each of the event types. */
export function senderClass(
  scope: { window: DomWindow; closed: AbortSignal },
  types: string,
): new () => Sender {
  const { window } = scope;
  const handlers = new WeakMap<object, Map<string, unknown>>();
  class Base extends window.EventTarget {
    emit(type: string, fields: object = {}): void {
      if (scope.closed.aborted) return;
      const event = newEvent(window, type, { cancelable: type === "error" });
      defineAll(event, { ...fields });
      this.dispatchEvent(event);
    }
  }
  for (const type of types.split(" ")) {
    Object.defineProperty(Base.prototype, `on${type}`, {
      configurable: true,
      get(this: Base) {
        return handlers.get(this)?.get(type) ?? null;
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
