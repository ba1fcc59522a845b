/** IndexedDB, which jsdom lacks. */

import * as library from "fake-indexeddb";

import { wrapMethod } from "../base/patch";
import { refuseUncloneable } from "../platform/messaging";
import { scopeOf } from "./realm";

const classes = Object.fromEntries(
  Object.entries(library).filter(([name]) => name.startsWith("IDB")),
);

/** fake-indexeddb rethrows its listeners' errors, to Node or into a `catch` that aborts the transaction. */
function reportListenerErrors(): void {
  wrapMethod(Object.getPrototypeOf(library.IDBRequest.prototype), "dispatchEvent", (dispatch) => {
    return function (this: object, event: Event) {
      try {
        return dispatch.call(this, event);
      } catch (thrown) {
        if (!(thrown instanceof AggregateError)) throw thrown;
        for (const error of thrown.errors) scopeOf(error)?.report(error);
        const aborts =
          this instanceof library.IDBOpenDBRequest
            ? event.type === "upgradeneeded"
            : this instanceof library.IDBRequest;
        if (aborts) throw thrown;
        return true;
      }
    };
  });
}

function checkStoredValues(): void {
  const { IDBObjectStore: store, IDBCursor: cursor } = library;
  for (const [owner, name] of [
    [store, "add"],
    [store, "put"],
    [cursor, "update"],
  ] as const)
    wrapMethod(owner.prototype, name, (write) => {
      return function (this: object, value: unknown, ...rest: unknown[]) {
        refuseUncloneable(value);
        return write.call(this, value, ...rest);
      };
    });
}

/** Returns a function that gives an origin's globals. Its databases live as long as that function. */
export function createIndexedDB(): (origin: string) => object {
  reportListenerErrors();
  checkStoredValues();
  const factories = new Map<string, object>();
  return (origin) => {
    if (!factories.has(origin)) factories.set(origin, new library.IDBFactory());
    return { ...classes, indexedDB: factories.get(origin) };
  };
}
