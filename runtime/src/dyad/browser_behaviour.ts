/** What Dyad's renderer expects of Chromium and happy-dom 17 does not do. */

import type { DomWindow } from "./window";

/** happy-dom loads a new page on `back()`; the router needs `popstate` in the same one. */
function traverseInPlace(window: DomWindow): void {
  const { history, location } = window;
  const replace = history.replaceState.bind(history);
  const entries = [{ state: null as unknown, url: location.href }];
  let index = 0;

  function replaceState(state: unknown, _title: string, url?: string | URL | null): void {
    replace(state, "", url);
    entries[index] = { state, url: location.href };
  }
  function go(delta = 0): void {
    window.setTimeout(() => {
      const entry = entries[index + delta];
      if (!entry) return;
      index += delta;
      replace(entry.state, "", entry.url);
      window.dispatchEvent(Object.assign(new window.Event("popstate"), { state: entry.state }));
    });
  }
  Object.defineProperty(history, "length", { get: () => entries.length });
  Object.assign(history, {
    replaceState,
    pushState(...args: Parameters<History["pushState"]>) {
      entries.length = ++index;
      replaceState(...args);
    },
    go,
    back: () => go(-1),
    forward: () => go(1),
  });
}

/** Electron allows notifications without asking. */
class Notification {
  static permission = "granted";
  static requestPermission = async () => "granted";
  close(): void {}
}

export function addBrowserBehaviour(window: DomWindow): void {
  traverseInPlace(window);
  Object.assign(window, { Notification });
}
