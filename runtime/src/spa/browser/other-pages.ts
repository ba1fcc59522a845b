/** What a page hears from the other pages of its context: broadcasts, and changes to `localStorage`. */

import type { Context } from "../context";
import { originOf } from "../network/headers";
import { define } from "./emulator";
import { type Scope, type Sender, senderClass } from "./scope";
import { clone } from "./refusals";

/** Returns the function that tells the other pages of a change to this one's storage. */
export function installBroadcasts(scope: Scope, context: Context): (change: object) => void {
  const origin = originOf(scope.url);

  class BroadcastChannel extends senderClass(scope, "message messageerror") {
    readonly name: string;
    constructor(name: string) {
      super();
      this.name = String(name);
      context.channels.set(this, `${origin} ${this.name}`);
    }
    postMessage(value: unknown): void {
      for (const [channel, key] of context.channels) {
        if (channel === (this as Sender) || key !== context.channels.get(this)) continue;
        const data = clone(value);
        setImmediate(
          () => context.channels.has(channel) && channel.emit("message", { data, origin }),
        );
      }
    }
    close(): void {
      context.channels.delete(this);
    }
  }
  define(scope.window, { BroadcastChannel });

  return (change) => {
    for (const { navigation } of context.tabs) {
      const other = navigation.documentIfAny;
      if (!other || other === scope || originOf(other.url) !== origin) continue;
      const fields = { ...change, url: scope.url, storageArea: other.window.localStorage };
      other.window.setTimeout(() => other.dispatch(other.window, "storage", fields));
    }
  };
}
