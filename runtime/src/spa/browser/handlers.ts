/** `onclick` and its like on happy-dom, which compiles no attribute, passes no `this` and ignores `return false`. */

import type { PageWindow } from "./emulator";

type Handler = (this: Element, event: Event) => unknown;

const originals = new WeakMap<object, Handler>();

function bound(element: Element, handler: Handler): Handler {
  const wrapper = (event: Event): void => {
    if (handler.call(element, event) === false) event.preventDefault();
  };
  originals.set(wrapper, handler);
  return wrapper;
}

/** Names are looked up on the element, its form and its document before the window. */
function fromAttribute(element: Element, source: string): Handler {
  return (event) => {
    const { ownerDocument: document, form } = element as HTMLInputElement;
    const window = document.defaultView;
    if (!window) return undefined;
    const scoped = `with (arguments[0]) with (arguments[1]) with (arguments[2]) return function (event) {${source}\n}`;
    const compile = new (window as PageWindow).Function(scoped);
    return compile(document, form ?? {}, element).call(element, event);
  };
}

export function correctHandlers(prototype: object): void {
  for (const [name, { get, set }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (!name.startsWith("on") || !get || !set) continue;
    Object.defineProperty(prototype, name, {
      get(this: Element) {
        const source = this.getAttribute(name);
        return get.call(this) ?? (source ? bound(this, fromAttribute(this, source)) : null);
      },
      set(this: Element, handler: unknown) {
        const isFunction = typeof handler === "function";
        set.call(
          this,
          isFunction ? bound(this, originals.get(handler) ?? (handler as Handler)) : null,
        );
      },
    });
  }
}
