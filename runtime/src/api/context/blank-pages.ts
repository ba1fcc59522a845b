/** On a blank page everything is absent, so there an absence proves nothing and the assertion keeps waiting. */

import type { Locator } from "../locator";
import { type Check, locatorMatchers } from "../web-matchers";

const CONTENT = "input, textarea, select, button, img, svg, canvas, video, iframe";

function showsSomething(node: Node): boolean {
  if (node.nodeType === node.TEXT_NODE) return !!node.nodeValue?.trim();
  const element = node as Element;
  if (
    node.nodeType !== node.ELEMENT_NODE ||
    /^(script|noscript|style|template)$/.test(element.localName)
  )
    return false;
  return (
    !!element.shadowRoot ||
    element.matches(CONTENT) ||
    Array.from(node.childNodes).some(showsSomething)
  );
}

export function distrustBlankPages(): void {
  for (const [name, matcher] of Object.entries(locatorMatchers)) {
    const wary = (...args: unknown[]): Check<Locator> => {
      const check: Check<Locator> = Reflect.apply(matcher, undefined, args);
      const observe: typeof check.observe = (locator) =>
        showsSomething(document.body) || locator.elements().length
          ? check.observe(locator)
          : { holds: undefined, received: "<a blank page: the app did not render>" };
      return { ...check, observe };
    };
    Reflect.set(locatorMatchers, name, wary);
  }
}
