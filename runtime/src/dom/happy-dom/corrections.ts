/** Corrections that only happy-dom needs. */

import {
  define,
  defineGetterIfMissing,
  defineIfMissing,
  domError,
  wrapMethod,
  wrapSetter,
  type DomWindow,
} from "../../base/patch";
import { correctControls } from "./controls";
import { unifyProxiedNodes } from "./proxied-nodes";

export function correctHappyDom(window: DomWindow): void {
  keepObserversAlive(window);
  unifyProxiedNodes(window);
  findLabels(window);
  correctControls(window);
  addDragEvent(window);
  checkClassNames(window);
  defineIfMissing(window.Event.prototype, { isTrusted: false });
  defineGetterIfMissing(window.HTMLSelectElement.prototype, "size", function (this: Element) {
    return Number(this.getAttribute("size"));
  });
}

/** happy-dom puts the id into a selector unescaped, and takes any label around the control. */
function findLabels(window: DomWindow): void {
  for (const tag of ["button", "input", "meter", "output", "progress", "select", "textarea"]) {
    Object.defineProperty(Object.getPrototypeOf(window.document.createElement(tag)), "labels", {
      configurable: true,
      get(this: HTMLElement) {
        const around = this.closest("label");
        const labels = this.id
          ? [...(this.getRootNode() as Document).querySelectorAll("label")]
          : [around];
        return labels.filter((label) =>
          label?.hasAttribute("for")
            ? !!this.id && label.htmlFor === this.id
            : label && label === around,
        );
      },
    });
  }
}

function checkClassNames({ document, SVGElement }: DomWindow): void {
  const tokenList: object = Object.getPrototypeOf(document.createElement("p").classList);
  for (const [name, count] of Object.entries({
    add: Infinity,
    remove: Infinity,
    toggle: 1,
    replace: 2,
  })) {
    wrapMethod(tokenList, name, (original) => {
      return function (this: DOMTokenList, ...args: unknown[]) {
        const bad = args
          .slice(0, count)
          .map(String)
          .find((token) => /^$|[ \t\n\f\r]/.test(token));
        if (bad === undefined) return original.apply(this, args);
        const kind = bad ? "InvalidCharacterError" : "SyntaxError";
        throw domError(document, kind, `The token "${bad}" is empty or holds a space.`);
      };
    });
  }
  wrapSetter(SVGElement.prototype, "className", () => {
    throw new TypeError("Cannot set property className of #<SVGElement> which has only a getter");
  });
}

/** happy-dom's `DragEvent` is a plain `Event`, which drops what is being dragged. */
function addDragEvent(window: DomWindow): void {
  if (window.DragEvent.name === "DragEvent") return;
  class DragEvent extends window.MouseEvent {
    readonly dataTransfer: DataTransfer | null;

    constructor(type: string, init: DragEventInit = {}) {
      super(type, init);
      this.dataTransfer = init.dataTransfer ?? null;
    }
  }
  define(window, "DragEvent", DragEvent);
}

const callbacksByTarget = new WeakMap<object, object[]>();

/** happy-dom references an observer's callback weakly, so the observer stops after garbage collection. */
function keepObserversAlive(window: DomWindow): void {
  wrapMethod(window.MutationObserver.prototype, "observe", (original) => {
    return function (this: MutationObserver, target: Node, options: MutationObserverInit) {
      const callbacks = callbacksByTarget.get(target) ?? [];
      callbacksByTarget.set(target, callbacks);
      const RealWeakRef = WeakRef;
      globalThis.WeakRef = class<T extends WeakKey> extends RealWeakRef<T> {
        constructor(held: T) {
          super(held);
          if (typeof held === "function") callbacks.push(held);
        }
      };
      try {
        return original.call(this, target, options);
      } finally {
        globalThis.WeakRef = RealWeakRef;
      }
    };
  });
}
