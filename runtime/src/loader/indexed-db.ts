/** IndexedDB, which jsdom lacks. */

import * as library from "fake-indexeddb";

const classes = Object.fromEntries(
  Object.entries(library).filter(([name]) => name.startsWith("IDB")),
);

/** Returns a function that gives an origin's globals. Its databases live as long as that function. */
export function createIndexedDB(): (origin: string) => object {
  const factories = new Map<string, object>();
  return (origin) => {
    if (!factories.has(origin)) factories.set(origin, new library.IDBFactory());
    return { ...classes, indexedDB: factories.get(origin) };
  };
}
