/** With no layout, the only elements known to be in view are those that the test has scrolled to. */

import { defineAll, type DomWindow } from "../base/patch";
import { requireElement } from "../base/webidl";

const MARGINS = /^\s*([+-]?[\d.]+(e[+-]?\d+)?(px|%)\s*){0,4}$/i;

type Callback = (entries: object[], observer: object) => void;

/** Returns the function that takes such an element. */
export function installIntersections(window: DomWindow): (element: Element) => void {
  const watching = new Set<IntersectionObserver>();

  class IntersectionObserver {
    private readonly targets = new Set<Element>();
    private readonly callback: Callback;
    constructor(callback: Callback, options?: IntersectionObserverInit) {
      if (!MARGINS.test(options?.rootMargin ?? ""))
        throw new DOMException("rootMargin must be specified in pixels or percent.", "SyntaxError");
      this.callback = callback;
    }
    static scrolledTo(element: Element): void {
      for (const observer of watching) window.requestAnimationFrame(() => observer.report(element));
    }
    observe(target: Element): void {
      this.targets.add(requireElement(window, target));
      watching.add(this);
    }
    unobserve(target: Element): void {
      this.targets.delete(target);
    }
    disconnect(): void {
      this.targets.clear();
      watching.delete(this);
    }
    takeRecords(): never[] {
      return [];
    }
    private report(element: Element): void {
      const entries = [...this.targets]
        .filter((target) => target.contains(element))
        .map((target) => {
          const box = target.getBoundingClientRect();
          return {
            target,
            isIntersecting: true,
            intersectionRatio: 1,
            boundingClientRect: box,
            intersectionRect: box,
            rootBounds: null,
            time: window.performance.now(),
          };
        });
      if (entries.length) this.callback(entries, this);
    }
  }
  defineAll(window, { IntersectionObserver });
  return IntersectionObserver.scrolledTo;
}
