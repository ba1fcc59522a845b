/**
 * Polyfills for JavaScript built-ins that Chromium has and an older Node lacks, as far as apps use or feature-test
 * them. The others have stand-ins.
 */

import { types } from "node:util";

import { defineAll, defineIfMissing, type DomWindow, type Method } from "../base/patch";

type Visit = (value: unknown, index: number) => unknown;
type Items = Iterable<unknown>;
type Other = Set<unknown>;

function setMethods({ Set: PageSet, TypeError, RangeError }: DomWindow): Record<string, Method> {
  const keys = (other: Other): unknown[] => [...{ [Symbol.iterator]: () => other.keys() }];
  const methods: Record<string, (own: unknown[], other: Other, self: Other) => unknown> = {
    union: (own, other) => new PageSet([...own, ...keys(other)]),
    intersection: (own, other, self) =>
      new PageSet(
        own.length > other.size
          ? keys(other).filter((each) => self.has(each))
          : own.filter((each) => other.has(each)),
      ),
    difference: (own, other) => new PageSet(own.filter((each) => !other.has(each))),
    symmetricDifference: (own, other, self) =>
      new PageSet([
        ...own.filter((each) => !other.has(each)),
        ...keys(other).filter((each) => !self.has(each)),
      ]),
    isSubsetOf: (own, other) => own.every((each) => other.has(each)),
    isSupersetOf: (_, other, self) => keys(other).every((each) => self.has(each)),
    isDisjointFrom: (own, other) => !own.some((each) => other.has(each)),
  };
  return Object.fromEntries(
    Object.entries(methods).map(([name, method]) => [
      name,
      function (this: Other, other: Other) {
        if (Number.isNaN(Number(other?.size)))
          throw new TypeError("The .size property must be a number");
        if (other.size < 0) throw new RangeError("The .size property must not be negative");
        return method([...this], other, this);
      },
    ]),
  );
}

function addIterator(window: DomWindow): void {
  const prototype = Object.getPrototypeOf(Object.getPrototypeOf(new window.Array().values()));
  function* numbered(iterator: Iterator<unknown>): Generator<[unknown, number]> {
    let index = 0;
    for (const value of { [Symbol.iterator]: () => iterator }) yield [value, index++];
  }
  const helper = (made: Generator): object =>
    Object.assign(Object.create(prototype), {
      next: () => made.next(),
      return: () => made.return(undefined),
    });
  const lazy = (
    step: (value: unknown, index: number, argument: never) => Items,
    limited = false,
  ): Method =>
    function (this: Iterator<unknown>, argument: never) {
      const source = numbered(this);
      return helper(
        (function* () {
          for (const [value, index] of limited && !argument ? [] : source) {
            yield* step(value, index, argument);
            if (limited && index + 1 >= argument) return;
          }
        })(),
      );
    };
  function first(iterator: Iterator<unknown>, holds: Visit): [unknown] | undefined {
    for (const [value, index] of numbered(iterator)) if (holds(value, index)) return [value];
    return undefined;
  }
  const eager = (method: (iterator: Iterator<unknown>, ...args: never[]) => unknown): Method =>
    function (this: Iterator<unknown>, ...args: never[]) {
      return method(this, ...args);
    };
  const toArray = (iterator: Iterator<unknown>): unknown[] =>
    window.Array.from(numbered(iterator), ([value]) => value);
  defineIfMissing(prototype, {
    map: lazy((value, index, map: Visit) => [map(value, index)]),
    filter: lazy((value, index, holds: Visit) => (holds(value, index) ? [value] : [])),
    flatMap: lazy((value, index, map: Visit) => map(value, index) as Items),
    drop: lazy((value, index, count: number) => (index < count ? [] : [value])),
    take: lazy((value) => [value], true),
    toArray: eager(toArray),
    reduce: eager((iterator, ...args) => Reflect.apply([].reduce, toArray(iterator), args)),
    forEach: eager(
      (iterator, visit: Visit) => void first(iterator, (...args) => void visit(...args)),
    ),
    find: eager((iterator, holds: Visit) => first(iterator, holds)?.[0]),
    some: eager((iterator, holds: Visit) => !!first(iterator, holds)),
    every: eager((iterator, holds: Visit) => !first(iterator, (...args) => !holds(...args))),
  });
  function Iterator(): void {}
  const from = (source: Items & Iterator<unknown>): unknown =>
    prototype.map.call(source[Symbol.iterator]?.() ?? source, (value: unknown) => value);
  defineIfMissing(window, { Iterator: Object.assign(Iterator, { prototype, from }) });
}

export function installBuiltIns(window: DomWindow): void {
  const { Promise: PagePromise, Array: PageArray, Map: PageMap, Uint8Array: Bytes } = window;
  const grouped = (items: Items, keyOf: Visit): Map<unknown, unknown[]> => {
    const groups = new PageMap<unknown, unknown[]>();
    for (const [index, item] of [...items].entries()) {
      const key = keyOf(item, index);
      (groups.get(key) ?? groups.set(key, new PageArray()).get(key)!).push(item);
    }
    return groups;
  };
  defineIfMissing(PageMap, { groupBy: grouped });
  defineIfMissing(window.Object, {
    groupBy: (items: Items, keyOf: Visit) =>
      Object.setPrototypeOf(
        Object.fromEntries(grouped(items, (...args) => String(keyOf(...args)))),
        null,
      ),
  });
  defineIfMissing(PagePromise, {
    withResolvers(this: PromiseConstructor) {
      const resolvers = {};
      const promise = new this(
        (resolve, reject) => void Object.assign(resolvers, { resolve, reject }),
      );
      return { promise, ...resolvers };
    },
    try(this: PromiseConstructor, action: Method, ...args: unknown[]) {
      return new this((resolve) => resolve(action(...args)));
    },
  });
  defineIfMissing(PageArray, {
    async fromAsync(items: Items, map: Visit = (value) => value) {
      const list = new PageArray();
      for await (const item of Symbol.asyncIterator in Object(items) ? items : Array.from(items))
        list.push(await map(item, list.length));
      return list;
    },
  });
  defineIfMissing(window.Error, {
    isError: (value: unknown) => types.isNativeError(value) || value instanceof window.DOMException,
  });
  defineIfMissing(window, {
    SuppressedError: class SuppressedError extends window.Error {
      constructor(error: unknown, suppressed: unknown, message?: string) {
        super(message);
        defineAll(this, { name: "SuppressedError", error, suppressed });
      }
    },
  });
  defineIfMissing(window.RegExp, {
    escape: (text: string) =>
      text.replace(/^[\da-z]|[,=<>#&!%:;@~'`" -]|([$()*+./?[\\\]^{|}])/gi, (each, isSyntax) =>
        isSyntax ? `\\${each}` : `\\x${each.charCodeAt(0).toString(16)}`,
      ),
  });
  for (const { prototype } of [PageMap, window.WeakMap])
    defineIfMissing(prototype, {
      getOrInsert(this: Map<unknown, unknown>, key: unknown, value: unknown) {
        return (this.has(key) ? this : this.set(key, value)).get(key);
      },
      getOrInsertComputed(
        this: Map<unknown, unknown>,
        key: unknown,
        make: (key: unknown) => unknown,
      ) {
        return (this.has(key) ? this : this.set(key, make(key))).get(key);
      },
    });
  const decode = (text: string, encoding: "hex" | "base64", shape: RegExp): Uint8Array => {
    if (!shape.test(text)) throw new window.SyntaxError(`The input is not valid ${encoding}.`);
    return Bytes.from(Buffer.from(text, encoding));
  };
  const decoders = {
    Hex: (text: string) => decode(text, "hex", /^([\da-f]{2})*$/i),
    Base64: (text: string) =>
      decode(text.replace(/\s/g, ""), "base64", /^([\w+/-]{4})*([\w+/-]{2}(==)?|[\w+/-]{3}=?)?$/),
  };
  for (const [name, from] of Object.entries(decoders)) {
    defineIfMissing(Bytes, { [`from${name}`]: from });
    defineIfMissing(Bytes.prototype, {
      [`setFrom${name}`](this: Uint8Array, text: string) {
        const bytes = from(text).subarray(0, this.length);
        this.set(bytes);
        return { read: text.length, written: bytes.length };
      },
      [`to${name}`](this: Uint8Array, { alphabet = "", omitPadding = false } = {}) {
        const text = Buffer.from(this).toString(name.toLowerCase() as "hex");
        const spelled =
          alphabet === "base64url" ? text.replaceAll("+", "-").replaceAll("/", "_") : text;
        return omitPadding ? spelled.replaceAll("=", "") : spelled;
      },
    });
  }
  if (!("union" in window.Set.prototype)) defineIfMissing(window.Set.prototype, setMethods(window));
  if (!("Iterator" in window)) addIterator(window);
  // Only a cross-origin isolated page has `SharedArrayBuffer`.
  Reflect.deleteProperty(window, "SharedArrayBuffer");
}
