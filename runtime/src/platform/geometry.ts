/** DOMPoint and DOMMatrix. */

import { unsupported } from "../base/errors";
import { type Environment, refuse } from "./environment";
import { classOf, provide } from "./unsupported-apis";
import { mixIn } from "./properties";

/** Sixteen numbers, column by column. */
type Cells = number[];

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const NAMES = IDENTITY.map((_, index) => `m${(index >> 2) + 1}${(index % 4) + 1}`);
const FLAT = { a: 0, b: 1, c: 4, d: 5, e: 12, f: 13 };
const PLACES = [...NAMES.map((name, index) => [name, index] as const), ...Object.entries(FLAT)];
const UNITS: Record<string, number> = {
  "": 1,
  px: 1,
  deg: 1,
  rad: 180 / Math.PI,
  turn: 360,
  grad: 0.9,
};

const cells = (given: Record<number, number>): Cells => Object.assign([...IDENTITY], given);
const flat = ([a, b, c, d, e, f]: number[]): Cells =>
  cells({ 0: a, 1: b, 4: c, 5: d, 12: e, 13: f });
const apply = (matrix: Cells, vector: number[]): number[] =>
  [0, 1, 2, 3].map((row) => vector.reduce((sum, each, k) => sum + matrix[k * 4 + row] * each, 0));
const product = (left: Cells, right: Cells): Cells =>
  [0, 4, 8, 12].flatMap((start) => apply(left, right.slice(start, start + 4)));
const translation = (x = 0, y = 0, z = 0): Cells => cells({ 12: x, 13: y, 14: z });
const scaling = (x = 1, y = x, z = 1): Cells => cells({ 0: x, 5: y, 10: z });
const around = (matrix: Cells, x = 0, y = 0, z = 0): Cells =>
  [translation(x, y, z), matrix, translation(-x, -y, -z)].reduce(product);
const tan = (degrees = 0): number => Math.tan(degrees / UNITS.rad);

/** A rotation in the plane of the axes `from` and `to`. */
function rotation(degrees = 0, from = 0, to = 1): Cells {
  const exact = (value: number): number => (degrees % 90 ? value : Math.round(value) + 0);
  const [sin, cos] = [Math.sin, Math.cos].map((of) => exact(of(degrees / UNITS.rad)));
  return cells({ [from * 5]: cos, [from * 4 + to]: sin, [to * 4 + from]: -sin, [to * 5]: cos });
}

function inverse(matrix: Cells): Cells {
  const rows = [0, 4, 8, 12].map((at) => [
    ...matrix.slice(at, at + 4),
    ...IDENTITY.slice(at, at + 4),
  ]);
  for (let step = 0; step < 4; step++) {
    const pivot = rows.findIndex((row, index) => index >= step && row[step] !== 0);
    if (pivot < 0) return matrix.map(() => NaN);
    const lead = rows[pivot].map((each) => each / rows[pivot][step]);
    rows[pivot] = rows[step];
    for (const [index, row] of rows.entries())
      rows[index] = index === step ? lead : row.map((each, at) => each - row[step] * lead[at]);
  }
  return rows.flatMap((row) => row.slice(4).map((each) => each + 0));
}

/** The functions of CSS and of SVG's `transform`. */
const FUNCTIONS: Record<string, (...args: number[]) => Cells> = {
  matrix: (...args) => flat(args),
  matrix3d: (...args) => args,
  translate: translation,
  translate3d: translation,
  translatex: translation,
  translatey: (y) => translation(0, y),
  translatez: (z) => translation(0, 0, z),
  scale: scaling,
  scale3d: scaling,
  scalex: (x) => scaling(x, 1),
  scaley: (y) => scaling(1, y),
  scalez: (z) => scaling(1, 1, z),
  rotate: (angle, x, y) => around(rotation(angle), x, y),
  rotatex: (angle) => rotation(angle, 1, 2),
  rotatey: (angle) => rotation(angle, 2, 0),
  rotatez: (angle) => rotation(angle),
  skew: (x, y) => cells({ 4: tan(x), 1: tan(y) }),
  skewx: (x) => cells({ 4: tan(x) }),
  skewy: (y) => cells({ 1: tan(y) }),
  perspective: (depth) => cells({ 11: -1 / depth }),
};

/** For each method that changes a matrix, the matrix that it multiplies by. */
const OPERATIONS: Record<string, (...args: never[]) => Cells> = {
  multiply: (other?: DOMMatrixInit) => fromInit(other),
  translate: translation,
  scale: (x?: number, y?: number, z?: number, ...origin: number[]) =>
    around(scaling(x, y, z), ...origin),
  rotate: (x = 0, y?: number, z?: number) =>
    y === undefined && z === undefined
      ? rotation(x)
      : [rotation(z), rotation(y, 2, 0), rotation(x, 1, 2)].reduce(product),
  skewX: FUNCTIONS.skewx,
  skewY: FUNCTIONS.skewy,
};

function fromInit(init: object = {}): Cells {
  const result = [...IDENTITY];
  for (const [name, index] of PLACES) result[index] = Reflect.get(init, name) ?? result[index];
  return result;
}

function parse(environment: Environment, text: string): Cells {
  const FUNCTION = /(\w+)\s*\(([^()]*)\)[\s,]*/g;
  const fail = (): never => refuse(environment, "SyntaxError", `Failed to parse '${text}'.`);
  if (/calc\(|rotate3d/.test(text)) unsupported(`The matrix of "${text}"`);
  if (!/^\s*(none)?\s*$/.test(text.replace(FUNCTION, ""))) fail();
  const steps = Array.from(text.matchAll(FUNCTION), ([, name, list]) => {
    const numbers = Array.from(
      list.matchAll(/([-+]?[\d.]+(?:e[-+]?\d+)?)([a-z%]*)/g),
      ([, number, unit]) => Number(number) * (UNITS[unit] ?? fail()),
    );
    return (FUNCTIONS[name.toLowerCase()] ?? fail)(...numbers);
  });
  return steps.reduce(product, [...IDENTITY]);
}

const states = new WeakMap<object, Cells>();
const of = (matrix: object): Cells => states.get(matrix)!;

function matrixClass(environment: Environment): object {
  const { window } = environment;
  const make = (values: Cells): object => new (classOf(window, "DOMMatrix"))(values as never);
  class DOMMatrixReadOnly {
    constructor(init: string | Iterable<number> = "") {
      const given = typeof init === "string" ? parse(environment, init) : [...init];
      if (given.length !== 6 && given.length !== 16)
        throw new window.TypeError("The sequence must contain 6 or 16 elements.");
      states.set(this, given.length === 6 ? flat(given) : given);
    }
    static fromMatrix(init?: object): object {
      return new this(fromInit(init));
    }
    get is2D(): boolean {
      const free = Object.values(FLAT);
      return of(this).every((each, index) => free.includes(index) || each === IDENTITY[index]);
    }
    get isIdentity(): boolean {
      return of(this).every((each, index) => each === IDENTITY[index]);
    }
    inverse(): object {
      return make(inverse(of(this)));
    }
    transformPoint({ x = 0, y = 0, z = 0, w = 1 }: DOMPointInit = {}): object {
      return Reflect.construct(classOf(window, "DOMPoint"), apply(of(this), [x, y, z, w]));
    }
    toFloat32Array(): object {
      return new window.Float32Array(of(this));
    }
    toFloat64Array(): object {
      return new window.Float64Array(of(this));
    }
    toJSON(): object {
      const { is2D, isIdentity } = this;
      return {
        ...Object.fromEntries(PLACES.map(([name, at]) => [name, of(this)[at]])),
        is2D,
        isIdentity,
      };
    }
    toString(): string {
      const values = this.is2D ? Object.values(FLAT).map((index) => of(this)[index]) : of(this);
      return `matrix${this.is2D ? "" : "3d"}(${values.join(", ")})`;
    }
  }
  for (const [name, index] of PLACES)
    Object.defineProperty(DOMMatrixReadOnly.prototype, name, {
      get() {
        return of(this)[index];
      },
      set(value) {
        of(this)[index] = Number(value);
      },
    });
  for (const [name, operation] of Object.entries(OPERATIONS))
    mixIn(DOMMatrixReadOnly.prototype, {
      [name](this: object, ...args: never[]) {
        return make(product(of(this), operation(...args)));
      },
    });
  return DOMMatrixReadOnly;
}

function mutableMatrixClass(environment: Environment): object {
  class DOMMatrix extends classOf(environment.window, "DOMMatrixReadOnly") {}
  const change = (name: string, next: (now: Cells, ...args: never[]) => Cells): object =>
    mixIn(DOMMatrix.prototype, {
      [name](this: object, ...args: never[]) {
        states.set(this, next(of(this), ...args));
        return this;
      },
    });
  for (const [name, operation] of Object.entries(OPERATIONS))
    change(`${name}Self`, (now, ...args) => product(now, operation(...args)));
  change("invertSelf", inverse);
  change("preMultiplySelf", (now, other) => product(fromInit(other), now));
  change("setMatrixValue", (_, text) => parse(environment, text));
  return DOMMatrix;
}

export function installGeometry(environment: Environment): void {
  const { window } = environment;
  provide(window, {
    DOMMatrixReadOnly: () => matrixClass(environment),
    DOMMatrix: () => mutableMatrixClass(environment),
    DOMPoint: () => class extends classOf(window, "DOMPointReadOnly") {},
    DOMPointReadOnly: () =>
      class {
        x: number;
        y: number;
        z: number;
        w: number;
        constructor(x = 0, y = 0, z = 0, w = 1) {
          [this.x, this.y, this.z, this.w] = [x, y, z, w].map(Number);
        }
        static fromPoint({ x, y, z, w }: DOMPointInit = {}): object {
          return new this(x, y, z, w);
        }
        matrixTransform(matrix?: object): object {
          const moved = apply(fromInit(matrix), [this.x, this.y, this.z, this.w]);
          return Reflect.construct(classOf(window, "DOMPoint"), moved);
        }
        toJSON(): object {
          return { ...this };
        }
      },
  });
}
