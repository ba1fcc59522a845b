/** Changing members of the DOM library's classes, which several windows may share. */

export type DomWindow = Window & typeof globalThis;

// oxlint-disable-next-line typescript/no-explicit-any
export type Method = (this: any, ...args: any[]) => unknown;

/** Each document's original `Event` class, since a page may replace the global. */
export const eventClasses = new WeakMap<Document, typeof Event>();

export const newEvent = (window: DomWindow, type: string, init?: EventInit): Event =>
  new (eventClasses.get(window.document) ?? window.Event)(type, init);

const wrappers = new WeakSet<object>();

/** Wraps a method once. Repeated calls do nothing. */
export function wrapMethod(
  owner: object,
  name: PropertyKey,
  wrap: (original: Method) => Method,
): void {
  const original: Method = Reflect.get(owner, name);
  if (wrappers.has(original)) return;
  const wrapper = wrap(original);
  wrappers.add(wrapper);
  define(owner, name, wrapper);
}

/** Wraps the owner's own or inherited setter, once. `wrap` receives the old setter, bound. */
export function wrapSetter<Self>(
  owner: object,
  name: string,
  wrap: (self: Self, set: (value: unknown) => void, value: unknown) => void,
): void {
  let holder = owner;
  while (!Object.hasOwn(holder, name)) holder = Object.getPrototypeOf(holder);
  const { get, set: original } = Object.getOwnPropertyDescriptor(holder, name)!;
  if (!original || wrappers.has(original)) return;
  function set(this: Self, value: unknown): void {
    wrap(this, (next) => original!.call(this, next), value);
  }
  wrappers.add(set);
  Object.defineProperty(owner, name, { get, set, configurable: true, enumerable: true });
}

export function define(owner: object, name: PropertyKey, value: unknown): void {
  Object.defineProperty(owner, name, { value, configurable: true, writable: true });
}

export function defineAll(owner: object, members: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(members)) define(owner, name, value);
}

export function domError(node: Node, name: string, message: string): Error {
  return new (windowOf(node).DOMException)(message, name);
}

export function defineIfMissing(owner: object, members: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(members)) {
    if (Reflect.get(owner, name) === undefined) define(owner, name, value);
  }
}

export function defineGetterIfMissing(owner: object, name: string, get: Method): void {
  if (!(name in owner)) Object.defineProperty(owner, name, { get, configurable: true });
}

export function windowOf(node: Node): DomWindow {
  return ((node.ownerDocument ?? (node as Document)).defaultView ?? window) as DomWindow;
}
