/** `ResizeObserver` and `IntersectionObserver`, on the nominal layout. */

import { approximate } from "../base/capabilities";
import { defineAll, type DomWindow } from "../base/patch";
import { isElement } from "../base/tree";
import { requireElement } from "../base/webidl";
import { toPixels } from "../css/lengths";
import { across, down, intersection, NO_EDGES, type Rect } from "./box";
import { type Frame, type Layout, measure, NO_RECT, paddingRect, toDomRect } from "./geometry";

type Callback = (entries: object[], observer: object) => void;

/** What an observer knows of a target. An entry is due whenever `state` changes. */
interface Sighting {
  state: string;
  entry(): object;
}

/** Stored outside the observer, since libraries add their own fields to an observer. */
interface Observation {
  callback: Callback;
  targets: Map<Element, { state?: string; look(): Sighting }>;
}

const MARGINS = /^\s*([+-]?[\d.]+(e[+-]?\d+)?(px|%)\s*){0,4}$/i;

function sizeOf(window: DomWindow, target: Element, watched: string | undefined): Sighting {
  const { width, height, border, padding } = measure(target)?.box ?? {
    ...NO_RECT,
    border: NO_EDGES,
    padding: NO_EDGES,
  };
  const inner = {
    width: width - across(border) - across(padding),
    height: height - down(border) - down(padding),
  };
  const sizes = (size: typeof inner) => [{ inlineSize: size.width, blockSize: size.height }];
  const entry = () => ({
    contentRect: toDomRect(window, { x: padding.left, y: padding.top, ...inner }),
    borderBoxSize: sizes({ width, height }),
    contentBoxSize: sizes(inner),
    devicePixelContentBoxSize: sizes(inner),
  });
  return {
    state: watched === "border-box" ? `${width} ${height}` : `${inner.width} ${inner.height}`,
    entry,
  };
}

function grown(window: DomWindow, rect: Rect, margins: string): Rect {
  const [top, right = top, bottom = top, left = right] = margins.trim().split(/\s+/);
  const [up, out, under, back] = [top, right, bottom, left].map((length, index) => {
    const whole = index % 2 ? rect.width : rect.height;
    return toPixels(length, { em: 0, rem: 0, whole, viewport: window }) ?? 0;
  });
  return {
    x: rect.x - back,
    y: rect.y - up,
    width: rect.width + back + out,
    height: rect.height + up + under,
  };
}

function isWithin(frame: Frame | undefined, root: Node): boolean {
  return !!frame && (frame.node === root || isWithin(frame.container, root));
}

function overlapOf(
  window: DomWindow,
  layout: Layout,
  target: Element,
  observer: IntersectionObserver,
): Sighting {
  const root = observer.root && isElement(observer.root) ? observer.root : window.document;
  const [frame, port] = [layout.frameOf(target), layout.frameOf(root)];
  if (frame) approximate("intersections");
  const bounds = port && grown(window, paddingRect(port), observer.rootMargin);
  const clipped = frame && isWithin(frame.container, root) ? layout.clip(frame, root) : undefined;
  const shared = clipped && bounds && intersection(clipped, bounds);
  const area = frame ? frame.width * frame.height : 0;
  const ratio = !shared ? 0 : area ? (shared.width * shared.height) / area : 1;
  const passed = shared
    ? observer.thresholds.filter((threshold) => ratio + 1e-6 >= threshold).length
    : 0;
  const entry = () => ({
    time: window.performance.now(),
    isIntersecting: passed > 0,
    intersectionRatio: ratio,
    boundingClientRect: toDomRect(window, frame),
    intersectionRect: toDomRect(window, shared),
    rootBounds: toDomRect(window, bounds),
  });
  return { state: String(passed), entry };
}

export function installObservers(window: DomWindow, layout: Layout): void {
  const { requestAnimationFrame, queueMicrotask } = window;
  const observations = new WeakMap<object, Observation>();
  const active = new Set<object>();
  let isDue = false;

  function deliver(): void {
    isDue = false;
    for (const observer of active) {
      const { callback, targets } = observations.get(observer)!;
      const entries = [...targets].flatMap(([target, known]) => {
        const { state, entry } = known.look();
        const isNews = state !== known.state;
        known.state = state;
        return isNews ? { target, ...entry() } : [];
      });
      // One microtask per callback, so that an error is reported to the page and stops no other callback.
      if (entries.length)
        queueMicrotask(() => active.has(observer) && callback.call(observer, entries, observer));
    }
  }
  const schedule = (): void => {
    if (!isDue && active.size) isDue = !!requestAnimationFrame(deliver);
  };
  layout.watchers.add(schedule);

  class Observer {
    constructor(callback: Callback) {
      if (typeof callback !== "function")
        throw new window.TypeError("The callback is not a function.");
      observations.set(this, { callback, targets: new Map() });
    }
    unobserve(target: Element): void {
      observations.get(this)!.targets.delete(target);
    }
    disconnect(): void {
      observations.get(this)!.targets.clear();
      active.delete(this);
    }
  }
  function observe(observer: Observer, target: Element, look: () => Sighting): void {
    const { targets } = observations.get(observer)!;
    if (!targets.has(requireElement(window, target))) targets.set(target, { look });
    layout.isUsed = true;
    active.add(observer);
    schedule();
  }

  class ResizeObserver extends Observer {
    observe(target: Element, options?: ResizeObserverOptions): void {
      observe(this, target, () => sizeOf(window, target, options?.box));
    }
  }
  class IntersectionObserver extends Observer {
    readonly root: Element | Document | null;
    readonly rootMargin: string;
    readonly thresholds: number[];
    constructor(callback: Callback, options?: IntersectionObserverInit) {
      super(callback);
      this.root = options?.root ?? null;
      this.rootMargin = options?.rootMargin || "0px 0px 0px 0px";
      this.thresholds = [options?.threshold ?? 0].flat().sort((a, b) => a - b);
      if (!MARGINS.test(this.rootMargin))
        throw new window.DOMException(
          "rootMargin must be specified in pixels or percent.",
          "SyntaxError",
        );
    }
    observe(target: Element): void {
      observe(this, target, () => overlapOf(window, layout, target, this as never));
    }
    takeRecords(): never[] {
      return [];
    }
  }
  // Polyfills feature-detect these classes before they replace the observers.
  class IntersectionObserverEntry {}
  class ResizeObserverEntry {}
  defineAll(IntersectionObserverEntry.prototype, { intersectionRatio: 0, isIntersecting: false });
  defineAll(window, {
    ResizeObserver,
    IntersectionObserver,
    IntersectionObserverEntry,
    ResizeObserverEntry,
  });
}
