/** A computed value that a test may assert on. */

import { unsupported } from "../base/errors";
import { flatLineage } from "../base/tree";
import type { Pseudo } from "./computed-style";
import { fullStyles, resolve } from "./resolved-values";
import { inspect } from "./style-invalidation";

export function exactValue(element: Element, property: string, pseudo?: string): string {
  const { ownerDocument } = element;
  const isAnimated = (each: Element): boolean => {
    const { animation, "animation-name": name = animation } = fullStyles
      .get(ownerDocument)!
      .valuesOf(each);
    return (name ?? "none") !== "none" || each.getAnimations().length > 0;
  };
  return inspect(() => {
    const { value, isExact } = resolve(element, property, pseudo?.replace(/^:*/, "::") as Pseudo);
    // Keyframes set values that we do not apply.
    const sources = /^(display|position|--.*)$/.test(property)
      ? []
      : flatLineage(element).slice(0, /color|visibility/.test(property) ? 2 : 1);
    if (!isExact || sources.some(isAnimated))
      unsupported(`The computed ${property} of <${element.localName}>`);
    return value;
  }, ownerDocument);
}
