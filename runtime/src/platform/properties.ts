/** Properties that follow one pattern: lazy values, event handlers and reflected attributes. */

import { define, type Method } from "../base/patch";

/** A value that is made at its first use. A script may replace it. */
export function defineLazy(owner: object, name: string, make: () => unknown): void {
  let made: [unknown] | undefined;
  Object.defineProperty(owner, name, {
    configurable: true,
    get: () => (made ??= [make()])[0],
    set(this: object, value: unknown) {
      Object.defineProperty(this, name, {
        value,
        configurable: true,
        writable: true,
        enumerable: true,
      });
    },
  });
}

/** Copies members, getters too. */
export function mixIn<Owner extends object>(owner: Owner, members: object): Owner {
  return Object.defineProperties(owner, Object.getOwnPropertyDescriptors(members));
}

const handlers = new WeakMap<object, Map<string, Method | null>>();

/** `listen` is the `addEventListener` that no script has patched. */
export function handlerProperty(name: string, listen: Method): PropertyDescriptor {
  return {
    enumerable: true,
    get(this: object) {
      return handlers.get(this)?.get(name) ?? null;
    },
    set(this: object, handler: unknown) {
      const own = handlers.get(this) ?? new Map<string, Method | null>();
      handlers.set(this, own);
      const call = (event: Event): unknown =>
        own.get(name)?.call(this, event) === false && event.preventDefault();
      if (!own.has(name)) listen.call(this, name.slice(2), call);
      own.set(name, typeof handler === "function" ? (handler as Method) : null);
    },
  };
}

/** jsdom cannot make a DOMTokenList for any attribute, so a detached element's `classList` does the work. */
function tokenList(element: Element, attribute: string): DOMTokenList {
  const spare = element.ownerDocument.createElement("p");
  return new Proxy(spare.classList, {
    get(list, name) {
      const before = (spare.className = element.getAttribute(attribute) ?? "");
      const member: unknown = name === "supports" ? () => true : Reflect.get(list, name);
      if (typeof member !== "function" || name === "constructor") return member;
      return (...args: unknown[]) => {
        const result: unknown = member.apply(list, args);
        if (spare.className !== before) element.setAttribute(attribute, spare.className);
        return result;
      };
    },
    set: (_, name, value) => name === "value" && (element.setAttribute(attribute, value), true),
  });
}

/** `absent` is the value without the attribute, and gives the type. An array stands for a list of tokens. */
export function reflectedProperty(name: string, absent: unknown): PropertyDescriptor {
  const attribute = name.toLowerCase().replace(/^aria/, "aria-");
  return {
    enumerable: true,
    get(this: Element) {
      if (Array.isArray(absent)) return tokenList(this, attribute);
      const text = this.getAttribute(attribute);
      if (text === null) return absent;
      if (typeof absent === "number") return /^\s*\d/.test(text) ? Number.parseInt(text) : absent;
      return typeof absent === "boolean" || text;
    },
    set(this: Element, value: unknown) {
      if (typeof absent === "boolean") this.toggleAttribute(attribute, !!value);
      else if (absent === null && (value ?? null) === null) this.removeAttribute(attribute);
      else this.setAttribute(attribute, `${value}`);
    },
  };
}

/** Such as `ariaLabelledByElements`: the elements that a script has given, or else those that the attribute names. */
export function referenceProperty(name: string): PropertyDescriptor {
  const attribute = name.toLowerCase().replace(/^aria(.*)elements?$/, "aria-$1");
  const given = new WeakMap<Element, unknown>();
  return {
    enumerable: true,
    get(this: Element) {
      const ids = this.getAttributeNS(null, attribute);
      if (ids === null) return null;
      if (!ids && given.has(this)) return given.get(this);
      const root = this.getRootNode() as Partial<Document>;
      const found = ids.split(/\s+/).flatMap((id) => root.getElementById?.(id) ?? []);
      return name.endsWith("s") ? found : (found[0] ?? null);
    },
    set(this: Element, value: unknown) {
      given.set(this, value);
      if (value) this.setAttribute(attribute, "");
      else this.removeAttribute(attribute);
    },
  };
}

/** Defines a value on the object that a script assigns to. */
export function assignable(name: string): Method {
  return function (this: object, value: unknown) {
    define(this, name, value);
  };
}
