/** IndexedDB, which neither DOM library has, for projects that have installed fake-indexeddb. */

import { load } from "./emulator";

/** Returns a function that gives an origin's globals. Its databases live as long as that function. */
export async function loadIndexedDB(isInstalled: boolean): Promise<(origin: string) => object> {
  if (!isInstalled) return () => ({});
  const library = await load<{ IDBFactory: new () => object }>("fake-indexeddb");
  const classes = Object.fromEntries(
    Object.entries(library).filter(([name]) => name.startsWith("IDB")),
  );
  const factories = new Map<string, object>();
  return (origin) => {
    if (!factories.has(origin)) factories.set(origin, new library.IDBFactory());
    return { ...classes, indexedDB: factories.get(origin) };
  };
}
