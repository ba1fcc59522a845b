/** Nominal sizes for an app that measures itself. At zero, charts draw nothing and text areas collapse. */

import { defineAll, type DomWindow } from "../base/patch";
import { requireElement } from "../base/webidl";

const LINE_HEIGHT = 20;

export function installSizes(window: DomWindow): void {
  const { documentElement } = window.document;
  Object.defineProperties(documentElement, {
    clientWidth: { get: () => window.innerWidth, configurable: true },
    clientHeight: { get: () => window.innerHeight, configurable: true },
  });
  for (const name of ["width", "availWidth"])
    Object.defineProperty(window.screen, name, { get: () => window.innerWidth });
  for (const name of ["height", "availHeight"])
    Object.defineProperty(window.screen, name, { get: () => window.innerHeight });
  Object.defineProperty(window.HTMLTextAreaElement.prototype, "scrollHeight", {
    get(this: HTMLTextAreaElement) {
      return this.value.split("\n").length * LINE_HEIGHT;
    },
    configurable: true,
  });

  /** Reports once that an element is as large as the viewport. */
  class ResizeObserver {
    private readonly waiting = new Set<Element>();
    private readonly callback: (entries: object[], observer: object) => void;
    constructor(callback: ResizeObserver["callback"]) {
      this.callback = callback;
    }
    observe(target: Element): void {
      if (this.waiting.add(requireElement(window, target)).size === 1)
        window.requestAnimationFrame(() => this.report());
    }
    unobserve(target: Element): void {
      this.waiting.delete(target);
    }
    disconnect(): void {
      this.waiting.clear();
    }
    private report(): void {
      const { innerWidth: width, innerHeight: height } = window;
      const contentRect = {
        x: 0,
        y: 0,
        top: 0,
        left: 0,
        right: width,
        bottom: height,
        width,
        height,
      };
      const box = [{ inlineSize: width, blockSize: height }];
      const entries = Array.from(this.waiting, (target) => ({
        target,
        contentRect,
        contentBoxSize: box,
        borderBoxSize: box,
      }));
      this.waiting.clear();
      if (entries.length) this.callback(entries, this);
    }
  }
  const visualViewport = Object.defineProperties(new window.EventTarget(), {
    width: { get: () => window.innerWidth },
    height: { get: () => window.innerHeight },
  });
  defineAll(visualViewport, { scale: 1, offsetLeft: 0, offsetTop: 0, pageLeft: 0, pageTop: 0 });
  defineAll(window, { ResizeObserver, visualViewport });
}
