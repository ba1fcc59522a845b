/** CloseWatcher, which notifies a component of the Escape key. */

import { newEvent } from "../base/patch";
import type { Environment } from "./environment";

export function closeWatcherClass({ window, loop }: Environment): object {
  const active: CloseWatcher[] = [];
  class CloseWatcher extends window.EventTarget {
    constructor({ signal }: { signal?: AbortSignal } = {}) {
      super();
      if (!signal?.aborted) active.push(this);
      signal?.addEventListener("abort", () => this.destroy());
    }
    requestClose(): void {
      const cancel = newEvent(window, "cancel", { cancelable: true });
      if (active.includes(this) && this.dispatchEvent(cancel)) this.close();
    }
    close(): void {
      if (!active.includes(this)) return;
      this.destroy();
      this.dispatchEvent(newEvent(window, "close"));
    }
    destroy(): void {
      if (active.includes(this)) active.splice(active.indexOf(this), 1);
    }
  }
  const onKey = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && event.isTrusted)
      loop.queue(() => event.defaultPrevented || active.at(-1)?.requestClose());
  };
  window.addEventListener("keydown", onKey, true);
  return CloseWatcher;
}
