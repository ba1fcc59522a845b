/** How windows see each other: `parent`, `top`, `opener`, `contentWindow`, and the messages between them. */

import { defineAll, type DomWindow } from "../base/patch";
import { originOf } from "../network/headers";
import type { Navigation } from "./navigation";
import { message, messageEvent } from "../platform/messaging";

const proxies = new WeakMap<Navigation, WeakMap<Navigation, object>>();
/** Properties that `await` and printers read. A cross-origin window returns undefined for them. */
const PROBE = /^(then|toJSON)$/;

const serialized = ({ origin }: Navigation): string =>
  typeof origin === "string" ? origin : "null";

function postMessage(to: Navigation, from: Navigation) {
  return (
    value: unknown,
    how?: string | WindowPostMessageOptions,
    list: Transferable[] = [],
  ): void => {
    const { targetOrigin = "/", transfer = list } =
      typeof how === "string" ? { targetOrigin: how } : (how ?? {});
    if (!/^[*/]$/.test(targetOrigin) && !URL.canParse(targetOrigin))
      throw new DOMException(
        `Invalid target origin '${targetOrigin}' in a call to 'postMessage'.`,
        "SyntaxError",
      );
    const sent = message(value, transfer);
    const [origin, wanted] = [
      serialized(from),
      targetOrigin === "/" ? from.origin : originOf(targetOrigin),
    ];
    setImmediate(() => {
      const document = to.documentIfAny;
      if (to.isClosed || !document || (targetOrigin !== "*" && wanted !== to.origin)) return;
      const fields = { ...sent, origin, source: windowOf(from, to) };
      document.window.dispatchEvent(messageEvent(document.window, fields));
    });
  };
}

/** The members that any origin may use. */
function sharedMembers(target: Navigation, viewer: Navigation): object {
  return {
    get closed() {
      return target.isClosed || target.isClosing || target.top.group !== viewer.top.group;
    },
    get length() {
      return target.frames.list.length;
    },
    get parent() {
      return windowOf(target.parent ?? target, viewer);
    },
    get top() {
      return windowOf(target.top, viewer);
    },
    get opener() {
      const { opener } = target;
      return opener?.top.group === target.group ? windowOf(opener, viewer) : null;
    },
    set opener(_) {
      target.opener = undefined;
    },
    postMessage: postMessage(target, viewer),
    close() {
      // A script may close only what a script or link has opened.
      if (target.parent || !target.isOpenedByPage) return;
      target.isClosing = true;
      setImmediate(() => target.embedder.close());
    },
    focus() {},
    blur() {},
  };
}

function createProxy(target: Navigation, viewer: Navigation): object {
  const shared = sharedMembers(target, viewer);
  const isOpen = (): boolean => target.origin === viewer.origin;
  const refuse = (): never => {
    const text = `Blocked a frame with origin "${serialized(viewer)}" from accessing a cross-origin frame.`;
    throw new viewer.document.window.DOMException(text, "SecurityError");
  };
  const real = (): DomWindow => (isOpen() ? target.document.window : refuse());
  const go = (url: unknown, replace = false): boolean => {
    if (viewer.mayNavigate(target)) target.start(viewer.resolve(String(url)), viewer, { replace });
    return true;
  };
  const foreignLocation = new Proxy(
    {},
    {
      get: (_, name) => (name === "replace" ? (url: string) => void go(url, true) : refuse()),
      set: (_, name, url) => (name === "href" ? go(url) : refuse()),
    },
  );
  const proxy: object = new Proxy(
    {},
    {
      get(_, name) {
        if (Object.hasOwn(shared, name)) return Reflect.get(shared, name);
        if (name === "window" || name === "self" || name === "frames") return proxy;
        if (isOpen()) {
          const child =
            typeof name === "string" && /^\d+$/.test(name) && target.frames.list[Number(name)];
          if (child) return windowOf(child, viewer);
          const value: unknown = Reflect.get(real(), name);
          // These methods identify a target by `this`, so they need the real window.
          return /EventListener$|^dispatchEvent$/.test(String(name))
            ? (value as () => void).bind(real())
            : value;
        }
        if (name === "location") return foreignLocation;
        if (typeof name === "symbol" || PROBE.test(name)) return undefined;
        const child = target.frames.list.find(
          (each, index) => name === each.name || name === String(index),
        );
        return child ? windowOf(child, viewer) : refuse();
      },
      set: (_, name, value) =>
        name === "location"
          ? go(value)
          : Reflect.set(name === "opener" ? shared : real(), name, value),
      has: (_, name) => Object.hasOwn(shared, name) || name in real(),
      deleteProperty: (_, name) => Reflect.deleteProperty(real(), name),
      defineProperty: (_, name, descriptor) => Reflect.defineProperty(real(), name, descriptor),
      getPrototypeOf: () => (isOpen() ? Object.getPrototypeOf(real()) : null),
      ownKeys: () => (isOpen() ? Reflect.ownKeys(real()) : []),
      getOwnPropertyDescriptor(_, name) {
        const descriptor = isOpen() ? Reflect.getOwnPropertyDescriptor(real(), name) : undefined;
        return descriptor && { ...descriptor, configurable: true };
      },
    },
  );
  return proxy;
}

/** The standard's WindowProxy: one object per viewer, whichever document the target shows. */
export function windowOf(target: Navigation, viewer: Navigation): object {
  if (target === viewer) return target.document.window.window;
  const known = proxies.get(target) ?? proxies.set(target, new WeakMap()).get(target)!;
  return known.get(viewer) ?? known.set(viewer, createProxy(target, viewer)).get(viewer)!;
}

/** Links a new window to related windows, through `parent`, `top` and their like. */
export function installRelatives(window: DomWindow, navigation: Navigation): void {
  const { parent, top, element } = navigation;
  const shared = sharedMembers(navigation, navigation);
  defineAll(window, {
    postMessage: Reflect.get(shared, "postMessage"),
    close: Reflect.get(shared, "close"),
  });
  if (parent)
    defineAll(window, { _parent: windowOf(parent, navigation), _top: windowOf(top, navigation) });
  const accessors: PropertyDescriptorMap = {
    opener: Object.getOwnPropertyDescriptor(shared, "opener")!,
    closed: { get: () => navigation.isClosed || navigation.isClosing },
    frameElement: { get: () => (parent?.origin === navigation.origin ? element : null) },
    name: { get: () => navigation.name, set: (name) => (navigation.name = String(name)) },
  };
  for (const [name, accessor] of Object.entries(accessors))
    Object.defineProperty(window, name, { ...accessor, configurable: true, enumerable: true });
}
