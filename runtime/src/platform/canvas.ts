/** A canvas that draws nothing. Reading its pixels, once something was drawn, needs a browser. */

import { approximate } from "../base/capabilities";
import { unsupported } from "../base/errors";
import { define, type DomWindow } from "../base/patch";
import { checkColorStop, withChecks } from "./canvas-arguments";
import { type Environment, refuse } from "./environment";
import { classOf, instance, provide } from "./unsupported-apis";
import { mixIn } from "./properties";

interface Surface {
  width: number;
  height: number;
}

interface State {
  canvas: Surface;
  now: Record<string, unknown> & { font: string; dash: number[]; matrix?: DOMMatrix };
  saved: State["now"][];
  isDrawn: boolean;
}

const DEFAULTS = {
  font: "10px sans-serif",
  textAlign: "start",
  textBaseline: "alphabetic",
  direction: "inherit",
  lang: "inherit",
  fontKerning: "auto",
  fontStretch: "normal",
  fontVariantCaps: "normal",
  textRendering: "auto",
  letterSpacing: "0px",
  wordSpacing: "0px",
  globalAlpha: 1,
  globalCompositeOperation: "source-over",
  filter: "none",
  imageSmoothingEnabled: true,
  imageSmoothingQuality: "low",
  strokeStyle: "#000000",
  fillStyle: "#000000",
  shadowColor: "rgba(0, 0, 0, 0)",
  shadowOffsetX: 0,
  shadowOffsetY: 0,
  shadowBlur: 0,
  lineCap: "butt",
  lineJoin: "miter",
  lineWidth: 1,
  miterLimit: 10,
  lineDashOffset: 0,
};
const PATH =
  "beginPath closePath moveTo lineTo bezierCurveTo quadraticCurveTo arc arcTo rect roundRect ellipse";
const DRAWING = "fill stroke fillRect strokeRect fillText strokeText putImageData drawImage";

const states = new WeakMap<object, State>();
const contexts = new WeakMap<Surface, object>();
const of = (context: object): State => states.get(context)!;
const initial = (): State["now"] => ({ ...DEFAULTS, dash: [] });
const each = (names: string, method: unknown): object =>
  Object.fromEntries(names.split(" ").map((name) => [name, method]));

function measure(window: DomWindow, font: string, text: string): object {
  const [, number = 10, unit = "px"] = /([\d.]+)(px|pt|r?em)/.exec(font) ?? [];
  const size = Number(number) * (unit === "px" ? 1 : unit === "pt" ? 4 / 3 : 16);
  const [width, ascent, descent] = [[...text].length * size * 0.5, size * 0.9, size * 0.2];
  return instance(window, "TextMetrics", {
    width,
    actualBoundingBoxLeft: 0,
    actualBoundingBoxRight: width,
    actualBoundingBoxAscent: ascent,
    actualBoundingBoxDescent: descent,
    fontBoundingBoxAscent: ascent,
    fontBoundingBoxDescent: descent,
    hangingBaseline: ascent * 0.8,
    alphabeticBaseline: 0,
    ideographicBaseline: -descent,
  });
}

function contextMembers(environment: Environment): object {
  const { window } = environment;
  const make = <Made>(name: string, ...args: unknown[]): Made =>
    Reflect.construct(classOf(window, name), args);
  const matrixOf = (context: object): DOMMatrix => of(context).now.matrix ?? make("DOMMatrix");
  const moving = (next: (now: DOMMatrix, ...args: number[]) => DOMMatrix | undefined) =>
    function (this: object, ...args: number[]) {
      of(this).now.matrix = next(matrixOf(this), ...args);
    };
  const gradient = (): object =>
    instance(window, "CanvasGradient", {
      addColorStop: (offset: number, color: unknown) => checkColorStop(environment, offset, color),
    });
  const members = {
    ...each(PATH, () => {}),
    ...each("clip clearRect drawFocusIfNeeded", () => {}),
    ...each("createLinearGradient createRadialGradient createConicGradient", gradient),
    ...each(DRAWING, function (this: object) {
      of(this).isDrawn = true;
    }),
    get canvas() {
      return of(this).canvas;
    },
    save() {
      of(this).saved.push({ ...of(this).now });
    },
    restore() {
      of(this).now = of(this).saved.pop() ?? of(this).now;
    },
    reset() {
      Object.assign(of(this), { now: initial(), saved: [], isDrawn: false });
    },
    translate: moving((now, x, y) => now.translate(x, y)),
    scale: moving((now, x, y) => now.scale(x, y)),
    rotate: moving((now, angle) => now.rotate((angle * 180) / Math.PI)),
    transform: moving((now, ...args) => now.multiply(make("DOMMatrix", args))),
    setTransform: moving((_, ...args) =>
      args.length > 1
        ? make("DOMMatrix", args)
        : make<DOMMatrix>("DOMMatrix").multiply(args[0] as never),
    ),
    resetTransform: moving(() => undefined),
    getTransform() {
      return matrixOf(this).translate();
    },
    setLineDash(dash: number[]) {
      of(this).now.dash = [...dash];
    },
    getLineDash() {
      return window.Array.from(of(this).now.dash);
    },
    measureText(text: unknown) {
      return measure(window, of(this).now.font, String(text));
    },
    createPattern: () => instance(window, "CanvasPattern", { setTransform() {} }),
    createImageData: (size: number | Surface, height?: number) =>
      typeof size === "object"
        ? make("ImageData", size.width, size.height)
        : make("ImageData", size, height),
    getImageData(_x: number, _y: number, width: number, height: number) {
      if (of(this).isDrawn) unsupported("Reading the pixels of a canvas");
      return make("ImageData", Math.abs(width), Math.abs(height));
    },
    isContextLost: () => false,
  };
  for (const name of Object.keys(DEFAULTS))
    Object.defineProperty(members, name, {
      configurable: true,
      get() {
        return of(this).now[name];
      },
      set(value) {
        of(this).now[name] = value;
      },
    });
  return withChecks(environment, members);
}

function canvasMembers(window: DomWindow, contextClass: string): object {
  return {
    getContext(this: Surface, kind: string) {
      if (kind !== "2d") {
        const isReal = /^((experimental-)?webgl2?|webgpu|bitmaprenderer)$/.test(kind);
        return isReal && !contexts.has(this) ? unsupported(`A canvas's "${kind}" context`) : null;
      }
      approximate("canvas");
      if (!contexts.has(this)) {
        const context = instance(window, contextClass, {});
        states.set(context, { canvas: this, now: initial(), saved: [], isDrawn: false });
        contexts.set(this, context);
      }
      return contexts.get(this);
    },
  };
}

/** Libraries ask an empty canvas which formats the browser can write. */
function toDataURL(this: Surface, type = "image/png"): string {
  if (states.get(contexts.get(this)!)?.isDrawn) unsupported("Reading the pixels of a canvas");
  approximate("canvas");
  const EMPTY =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII=";
  return `data:${/^image\/(jpeg|webp)$/.test(type) ? type : "image/png"};base64,${EMPTY}`;
}

function imageDataClass(environment: Environment): object {
  return class {
    data: Uint8ClampedArray;
    width: number;
    height: number;
    colorSpace = "srgb";
    constructor(first: number | Uint8ClampedArray, second: number) {
      const hasData = typeof first === "object";
      this.width = Math.trunc(hasData ? second : first);
      this.height = Math.trunc(hasData ? first.length / 4 / second : second);
      if (!this.width || !this.height)
        refuse(environment, "IndexSizeError", "The source width or height is 0.");
      if (hasData && first.length !== this.width * this.height * 4)
        refuse(
          environment,
          "IndexSizeError",
          "The input data length is not a multiple of (4 * width).",
        );
      this.data = hasData
        ? first
        : new environment.window.Uint8ClampedArray(this.width * this.height * 4);
    }
  };
}

export function installCanvas(environment: Environment): void {
  const { window } = environment;
  provide(window, {
    CanvasRenderingContext2D: () => contextMembers(environment),
    OffscreenCanvasRenderingContext2D: () => contextMembers(environment),
    ImageData: () => imageDataClass(environment),
    Path2D() {
      class Path2D {
        addPath(): void {}
      }
      mixIn(
        Path2D.prototype,
        withChecks(
          environment,
          each(PATH, () => {}),
        ),
      );
      return Path2D;
    },
    OffscreenCanvas() {
      class OffscreenCanvas extends window.EventTarget {
        width: number;
        height: number;
        constructor(width: number, height: number) {
          super();
          [this.width, this.height] = [width, height];
        }
      }
      mixIn(OffscreenCanvas.prototype, canvasMembers(window, "OffscreenCanvasRenderingContext2D"));
      return OffscreenCanvas;
    },
  });
  const { prototype } = window.HTMLCanvasElement;
  mixIn(prototype, { ...canvasMembers(window, "CanvasRenderingContext2D"), toDataURL });
  define(prototype, "toBlob", () => unsupported("Reading the pixels of a canvas"));
}
