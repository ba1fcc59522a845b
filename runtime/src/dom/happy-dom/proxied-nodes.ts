/**
 * happy-dom wraps each `<form>` and `<select>` in a proxy, and older versions mix up the two
 * identities: such an element has no siblings, contains nothing, and is not its children's parent.
 */

import { define, type DomWindow } from "../../base/patch";

const SIBLINGS = ["nextSibling", "previousSibling", "nextElementSibling", "previousElementSibling"];

export function unifyProxiedNodes(window: DomWindow): void {
  const form = window.document.createElement("form");
  const child = form.appendChild(window.document.createElement("input"));
  window.document.createElement("div").append(form);
  const raw = child.parentNode;
  if (!raw || raw === form) return;
  const key = Object.getOwnPropertySymbols(raw).find((symbol) => symbol.description === "proxy");
  if (!key) return;
  const publicNode = (node: Node | null): Node | null => (node && Reflect.get(node, key)) ?? node;

  for (const name of ["parentNode", "parentElement"]) {
    const original = Object.getOwnPropertyDescriptor(window.Node.prototype, name)?.get;
    Object.defineProperty(window.Node.prototype, name, {
      configurable: true,
      get(this: Node) {
        return publicNode(original?.call(this));
      },
    });
  }
  const base = window.HTMLElement.prototype;
  for (const { prototype } of [window.HTMLFormElement, window.HTMLSelectElement]) {
    for (const name of SIBLINGS) {
      Object.defineProperty(prototype, name, {
        configurable: true,
        get(this: Node) {
          return Reflect.get(base, name, publicNode(this));
        },
      });
    }
    define(prototype, "contains", function (this: Node, other: Node | null) {
      let node = publicNode(other);
      while (node && node !== publicNode(this)) node = node.parentNode;
      return !!node;
    });
  }
}
