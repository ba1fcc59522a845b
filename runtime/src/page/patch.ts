/** Changing members of the DOM library's classes, which several windows may share. */

export type DomWindow = Window & typeof globalThis;

// oxlint-disable-next-line typescript/no-explicit-any
type Method = (this: any, ...args: any[]) => unknown;

const wrappers = new WeakSet<object>();

/** Replaces a method once, however often it is asked. */
export function wrapMethod(owner: object, name: string, wrap: (original: Method) => Method): void {
  const original: Method = Reflect.get(owner, name);
  if (wrappers.has(original)) return;
  const wrapper = wrap(original);
  wrappers.add(wrapper);
  define(owner, name, wrapper);
}

export function define(owner: object, name: string, value: unknown): void {
  Object.defineProperty(owner, name, { value, configurable: true, writable: true });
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
