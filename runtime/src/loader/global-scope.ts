/** The members of `window` with which a script's top-level declarations clash. */

import type { DomWindow } from "../base/patch";

const READ_ONLY =
  "history navigator crypto customElements indexedDB caches closed isSecureContext localStorage sessionStorage";

/** Call it after all else is installed. `var history = []` then changes nothing, and `var name = 1` gives "1". */
export function protectGlobals(window: DomWindow): void {
  for (const name of [...READ_ONLY.split(" "), "name", "status"]) {
    const described = Object.getOwnPropertyDescriptor(window, name);
    if (!described?.configurable || !("value" in described)) continue;
    let value: unknown = described.value;
    const set = typeof value === "string" ? (text: unknown) => (value = `${text}`) : undefined;
    Object.defineProperty(window, name, { get: () => value, set });
  }
}

interface Target {
  _eventListeners: Record<string, object[]>;
  _eventHandlers: object;
  _registeredHandlers: Set<string>;
}

/** Takes jsdom's impls of a window and a document. Returns a function that removes listeners added from now on. */
export function markListeners(impls: object[], owners: object[]): () => void {
  const lists = (impls as Target[]).map(({ _eventListeners }) => _eventListeners);
  const kept = new Set(lists.flatMap((byType) => Object.values(byType).flat()));
  return () => {
    for (const byType of lists)
      for (const [type, listeners] of Object.entries(byType))
        byType[type] = listeners.filter((each) => kept.has(each));
    for (const owner of owners as Target[]) {
      owner._eventHandlers = Object.create(null);
      owner._registeredHandlers.clear();
    }
  };
}
