/** SVG's classes of elements, with their transforms and lengths. */

import { approximate } from "../base/capabilities";
import { unsupported } from "../base/errors";
import type { DomWindow } from "../base/patch";
import { requireFinite } from "../base/webidl";
import { INTERFACE_NAMES } from "./interfaces";
import { classOf, instance, provide } from "./unsupported-apis";
import { mixIn } from "./properties";

const CLASS_BY_TAG = new Map(
  INTERFACE_NAMES.flatMap((name) => {
    const tag = /^SVG(\w+)Element$/.exec(name)?.[1];
    return tag ? [[tag.toLowerCase(), name] as const] : [];
  }),
);
const TRANSFORM_TYPES = ["", "matrix", "translate", "scale", "rotate", "skewX", "skewY"];
const LENGTHS = {
  SVGCircleElement: "cx cy r",
  SVGEllipseElement: "cx cy rx ry",
  SVGLineElement: "x1 y1 x2 y2",
  SVGRectElement: "x y width height rx ry",
  SVGForeignObjectElement: "x y width height",
  SVGImageElement: "x y width height",
  SVGUseElement: "x y width height",
};

/** jsdom creates most SVG elements as plain `SVGElement`s. */
export function giveSvgClass(window: DomWindow, element: Element): void {
  const name = CLASS_BY_TAG.get(element.localName.toLowerCase());
  if (name) Object.setPrototypeOf(element, classOf(window, name).prototype);
}

const matrixOf = (window: DomWindow, text = ""): DOMMatrix =>
  Reflect.construct(classOf(window, "DOMMatrix"), [text]);
const animated = (baseVal: unknown): object => ({ baseVal, animVal: baseVal });

/** `save` is called after each change. */
function transform(window: DomWindow, text: string, save = (_text: string): void => {}): object {
  const set = (next: string): void => save((text = next));
  return instance(window, "SVGTransform", {
    get type() {
      return TRANSFORM_TYPES.indexOf(text.split(/\s*\(/)[0]);
    },
    get matrix() {
      return matrixOf(window, text);
    },
    setMatrix: ({ a, b, c, d, e, f }: DOMMatrix) => set(`matrix(${[a, b, c, d, e, f].join(" ")})`),
    setTranslate: (x: number, y: number) => set(`translate(${x} ${y})`),
    setScale: (x: number, y: number) => set(`scale(${x} ${y})`),
    setRotate: (angle: number, x: number, y: number) => set(`rotate(${angle} ${x} ${y})`),
    toString: () => text,
  });
}

function transformList(window: DomWindow, element: Element): object {
  const read = (): string[] => element.getAttribute("transform")?.match(/\w+\s*\([^)]*\)/g) ?? [];
  const write = (items: unknown[]): void => element.setAttribute("transform", items.join(" "));
  const getItem = (index: number): object =>
    transform(window, read()[index], (text) => write(Object.assign(read(), { [index]: text })));
  return instance(window, "SVGTransformList", {
    get length() {
      return read().length;
    },
    get numberOfItems() {
      return read().length;
    },
    getItem,
    [Symbol.iterator]: () =>
      read()
        .map((_, index) => getItem(index))
        .values(),
    clear: () => write([]),
    initialize: (item: object) => (write([item]), getItem(0)),
    appendItem: (item: object) => (write([...read(), item]), getItem(read().length - 1)),
    createSVGTransformFromMatrix: (matrix: DOMMatrix) => transform(window, String(matrix)),
    consolidate() {
      if (!read().length) return null;
      write([matrixOf(window, read().join(" "))]);
      return getItem(0);
    },
  });
}

function length(window: DomWindow, element: Element, name: string): object {
  const text = (): string =>
    element.getAttribute(name) ?? (element.localName === "svg" ? "100%" : "0");
  return instance(window, "SVGLength", {
    get value() {
      if (/^[-+\d.e]+(px)?$/.test(text())) return Number.parseFloat(text());
      return (
        Reflect.get(element.getBoundingClientRect(), name) ??
        unsupported(`The SVG length ${text()}`)
      );
    },
    set value(value: number) {
      requireFinite(window, value);
      element.setAttribute(name, String(value));
    },
    get valueAsString() {
      return text();
    },
    get valueInSpecifiedUnits() {
      return Number.parseFloat(text());
    },
  });
}

function getters(names: string, read: (element: Element, name: string) => unknown): object {
  const members = {};
  for (const name of names.split(" "))
    Object.defineProperty(members, name, {
      configurable: true,
      get() {
        return read(this, name);
      },
    });
  return members;
}

/** From an element's own units to those of the drawing, or of the screen. */
function matrixTo(window: DomWindow, element: SVGElement, isScreen: boolean): DOMMatrix {
  const parent = element.ownerSVGElement && (element.parentNode as SVGElement);
  if (parent)
    return matrixTo(window, parent, isScreen).multiply(
      matrixOf(window, element.getAttribute("transform") ?? ""),
    );
  const { x, y, width, height } = element.getBoundingClientRect();
  const origin = isScreen ? matrixOf(window).translate(x, y) : matrixOf(window);
  const [left, top, across, down] =
    element
      .getAttribute("viewBox")
      ?.trim()
      .split(/[\s,]+/)
      .map(Number) ?? [];
  const scale = Math.min(width / across, height / down);
  if (!(scale > 0)) return origin;
  const centred = origin.translate((width - across * scale) / 2, (height - down * scale) / 2);
  return centred.scale(scale).translate(-left, -top);
}

export function installSvg(window: DomWindow): void {
  const lengths = (names: string): object =>
    getters(names, (element, name) => animated(length(window, element, name)));
  const strings = (names: string): object =>
    getters(names, (element, name) => {
      const read = (): string =>
        element.getAttribute(name) ?? element.getAttribute(`xlink:${name}`) ?? "";
      const set = (value: string): void => element.setAttribute(name, value);
      return Object.defineProperties({}, { baseVal: { get: read, set }, animVal: { get: read } });
    });
  const point = (): object => new (classOf(window, "DOMPoint"))();
  for (const [name, names] of Object.entries(LENGTHS))
    provide(window, {
      [name]: () => mixIn(lengths(names), /Use|Image/.test(name) ? strings("href") : {}),
    });
  provide(window, {
    SVGAElement: () => strings("href target"),
    // Charts read the length to animate the drawing of a line.
    SVGGeometryElement: () => ({
      getTotalLength(this: SVGGraphicsElement) {
        approximate("sizes");
        const { width, height } = this.getBBox();
        return Math.hypot(width, height);
      },
    }),
  });
  mixIn(window.SVGGraphicsElement.prototype, {
    get transform() {
      return animated(transformList(window, this as unknown as Element));
    },
    getCTM(this: SVGElement) {
      return matrixTo(window, this, false);
    },
    getScreenCTM(this: SVGElement) {
      return matrixTo(window, this, true);
    },
  });
  mixIn(mixIn(window.SVGSVGElement.prototype, lengths("width height")), {
    createSVGPoint: point,
    createSVGMatrix: () => matrixOf(window),
    createSVGTransform: () => transform(window, "matrix(1 0 0 1 0 0)"),
    createSVGTransformFromMatrix: (matrix: DOMMatrix) => transform(window, String(matrix)),
  });
}
