/** Messages between the pages of a context: `BroadcastChannel` and `storage` events. */

import { defineAll } from "../base/patch";
import { type Sender, senderClass } from "../dom/event-handlers";
import { originOf } from "../network/headers";
import type { ContextState } from "./context-state";
import type { Scope } from "./scope";
import { clone } from "../platform/messaging";

/** Returns a function that notifies the other pages of a change to this page's storage. */
export function installBroadcasts(scope: Scope, profile: ContextState): (change: object) => void {
  const origin = originOf(scope.url);

  class BroadcastChannel extends senderClass(scope, "message messageerror") {
    readonly name: string;
    constructor(name: string) {
      super();
      this.name = String(name);
      profile.channels.set(this, `${origin} ${this.name}`);
    }
    postMessage(value: unknown): void {
      for (const [channel, key] of profile.channels) {
        if (channel === (this as Sender) || key !== profile.channels.get(this)) continue;
        const data = clone(value);
        setImmediate(
          () => profile.channels.has(channel) && channel.emit("message", { data, origin }),
        );
      }
    }
    close(): void {
      profile.channels.delete(this);
    }
  }
  defineAll(scope.window, { BroadcastChannel });

  return (change) => {
    for (const navigation of profile.navigations) {
      const other = navigation.documentIfAny;
      if (!other || other === scope || originOf(other.url) !== origin) continue;
      const fields = { ...change, url: scope.url, storageArea: other.window.localStorage };
      other.tasks.queue(() => other.dispatch(other.window, "storage", fields));
    }
  };
}
