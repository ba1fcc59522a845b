/** `getComputedStyle`. */

import { approximate } from "../base/capabilities";
import { define, type DomWindow } from "../base/patch";
import { requireElement } from "../base/webidl";
import { inspect, isInspecting, type Pseudo, pseudoStyleOf, styleOf } from "../css/computed-style";
import { INITIAL, resolve } from "../css/resolved-values";
import { across, down } from "../layout/box";
import { measure } from "../layout/geometry";

/** Values change at once here, so code that would wait for an animation is told that there is none. */
const STILL = /^(animation(-name|-duration|-delay)?|transition(-duration|-delay)?)$/;
const NAMES = [...INITIAL.keys()].sort();

function valueOf(element: Element, name: string, pseudo: Pseudo | undefined): string {
  if (!element.isConnected) return "";
  const { value } = resolve(element, name, pseudo);
  if (STILL.test(name)) {
    const declared = resolve(element, name.replace(/-.*/, ""), pseudo).value + value;
    if (!/^(none|0s)*$/.test(declared)) approximate("motion");
    return INITIAL.get(name) ?? "none";
  }
  const isSized =
    /^(width|height)$/.test(name) &&
    !pseudo &&
    (styleOf(element).display !== "inline" || value !== "auto");
  const box = isSized && measure(element)?.box;
  if (!box) return value;
  const edges = name === "width" ? across : down;
  const frame =
    resolve(element, "box-sizing").value === "border-box"
      ? 0
      : edges(box.border) + edges(box.padding);
  return `${box[name as "width"] - frame}px`;
}

function liveStyle(window: DomWindow, element: Element, pseudo: Pseudo | undefined): object {
  const read = (name: string): string =>
    inspect(() => valueOf(element, name, pseudo), window.document);
  const members = {
    length: NAMES.length,
    cssText: "",
    item: (index: number) => NAMES[index] ?? "",
    getPropertyValue: (name: string) => read(String(name)),
    getPropertyPriority: () => "",
    [Symbol.iterator]: () => NAMES.values(),
    [Symbol.toStringTag]: "CSSStyleDeclaration",
  };
  const dashed = (name: string): string =>
    name.replace(/^cssF/, "f").replace(/[A-Z]|^webkit/g, (start) => `-${start.toLowerCase()}`);
  const isProperty = (name: string | symbol): name is string =>
    typeof name === "string" &&
    !(name in Object.prototype) &&
    !/^(then|toJSON|nodeType|[$_].*)$/.test(name);
  return new Proxy(Object.create(window.CSSStyleDeclaration.prototype), {
    has: (target, name) => name in target || (isProperty(name) && INITIAL.has(dashed(name))),
    get(_target, name) {
      if (name in members || !isProperty(name)) return Reflect.get(members, name);
      return /^\d+$/.test(name) ? NAMES[Number(name)] : read(dashed(name));
    },
  });
}

export function installComputedStyle(window: DomWindow): void {
  define(window, "getComputedStyle", (element: Element, pseudo?: string | null) => {
    const part = pseudo?.startsWith(":") ? (pseudo.replace(/^:+/, "::") as Pseudo) : undefined;
    // Playwright's own script reads only what decides visibility.
    if (isInspecting()) return part ? pseudoStyleOf(element, part) : styleOf(element);
    return liveStyle(window, requireElement(window, element), part);
  });
}
