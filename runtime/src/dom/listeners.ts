/**
 * When listeners run. For a user's event a browser runs microtasks after each of them, so a later
 * listener sees what a framework has rendered for an earlier one. A DOM library never does.
 */

import { define, wrapMethod, type DomWindow, type Method } from "../base/patch";
import { inNextTask } from "../base/timing";
import { logFor } from "./console";
import { library } from "./library";

type Listener = EventListenerOrEventListenerObject;
type Options = boolean | AddEventListenerOptions | null | undefined;

/** For each target, type and phase: the page's listeners, mapped to the wrappers that the library received. */
const registry = new WeakMap<object, Map<string, Map<Listener, EventListener>>>();
const userEvents = new WeakSet<Event>();
/** True while the runtime acts for the user, and none of the page's code is on the stack. */
let isUsersTurn = false;

function during<T>(isUser: boolean, action: () => T): T {
  const before = isUsersTurn;
  isUsersTurn = isUser;
  try {
    return action();
  } finally {
    isUsersTurn = before;
  }
}

/** Dispatches events as the user. Needs its own task, since microtasks cannot run inside a microtask. */
export function asUser<T>(action: () => T | Promise<T>): Promise<T> {
  return inNextTask(() => during(true, action));
}

function asScript<T>(action: () => T): T {
  return during(false, action);
}

function isUserEvent(event: Event): boolean {
  return userEvents.has(event);
}

/** Node has no public API that runs microtasks without returning to the event loop. */
function runMicrotasks(event: Event): void {
  if (isUserEvent(event)) asScript(Reflect.get(process, "_tickCallback"));
}

export function dispatch(target: EventTarget, event: Event): void {
  if (isUsersTurn) userEvents.add(event);
  asScript(() => target.dispatchEvent(event));
  runMicrotasks(event);
}

/** Runs an event's default action, as the user if the event came from the user. */
export function inResponseTo<T>(event: Event, action: () => T): T {
  runMicrotasks(event);
  return during(isUserEvent(event), action);
}

export function hasListener(target: object, type: string): boolean {
  const lists = registry.get(target);
  return !!(lists?.get(`${type} true`)?.size || lists?.get(`${type} false`)?.size);
}

function listOf(target: object, type: string, options: Options): Map<Listener, EventListener> {
  const key = `${type} ${!!(typeof options === "object" ? options?.capture : options)}`;
  const lists = registry.get(target) ?? registry.set(target, new Map()).get(target)!;
  return lists.get(key) ?? lists.set(key, new Map()).get(key)!;
}

/** The document of a node or a window. */
const documentOf = (target: EventTarget): Document =>
  Reflect.get(target, "ownerDocument") ?? Reflect.get(target, "document") ?? target;

/** The standard's "default passive value". */
function isPassiveByDefault(target: EventTarget, type: string): boolean {
  if (!/^(touchstart|touchmove|(mouse)?wheel)$/.test(type)) return false;
  const document = documentOf(target);
  const roots: unknown[] = [document, document.documentElement, document.body];
  return "nodeType" in target ? roots.includes(target) : "document" in target;
}

function refusePreventDefault(target: EventTarget, event: Event): void {
  const text = "Unable to preventDefault inside passive event listener invocation.";
  define(event, "preventDefault", () => logFor(documentOf(target), "error", text));
}

/** Our own listener list also fixes happy-dom, which ignores the phase of a removal and calls removed listeners. */
function takeOver(owner: object, targetOf: (self: EventTarget | undefined) => EventTarget): void {
  const libraryRemove: Method = Reflect.get(owner, "removeEventListener");
  function remove(this: EventTarget, type: string, listener: Listener, options: Options): void {
    const list = listOf(targetOf(this), type, options);
    // A listener added before the runtime was installed has no wrapper.
    libraryRemove.call(targetOf(this), type, list.get(listener) ?? listener, options);
    list.delete(listener);
  }
  wrapMethod(owner, "removeEventListener", () => remove);
  wrapMethod(owner, "addEventListener", (libraryAdd) => {
    return function (this: EventTarget, type: string, listener: Listener | null, options: Options) {
      const target = targetOf(this);
      const list = listOf(target, type, options);
      const given: AddEventListenerOptions =
        typeof options === "object" ? (options ?? {}) : { capture: options };
      const { capture, once, passive = isPassiveByDefault(target, type), signal } = given;
      if (!listener || signal?.aborted) return;
      // The library ignores a duplicate listener, unless `document.open` has emptied its lists.
      if (list.has(listener))
        return void libraryAdd.call(target, type, list.get(listener), { capture, passive });
      const call = (event: Event): unknown => {
        // An `onclick` handler, which is not in these lists, may have run just before.
        runMicrotasks(event);
        if (list.get(listener) !== call) return undefined;
        if (once) remove.call(target, type, listener, options);
        if (isUserEvent(event)) library.markTrusted(event);
        if (given.passive) refusePreventDefault(target, event);
        try {
          return typeof listener === "function"
            ? listener.call(event.currentTarget ?? target, event)
            : listener.handleEvent(event);
        } finally {
          if (given.passive) Reflect.deleteProperty(event, "preventDefault");
          runMicrotasks(event);
        }
      };
      list.set(listener, call);
      signal?.addEventListener("abort", () => {
        if (list.get(listener) === call) remove.call(target, type, listener, options);
      });
      libraryAdd.call(target, type, call, { capture, passive });
    };
  });
}

export function installListeners(window: DomWindow): void {
  let shared: object = window.Node.prototype;
  while (!Object.hasOwn(shared, "addEventListener")) shared = Object.getPrototypeOf(shared);
  takeOver(shared, (self) => self ?? window);
  // happy-dom shares that prototype between windows, and gives each window bound copies of the methods.
  if (Object.hasOwn(window, "addEventListener")) takeOver(window, () => window);
}
