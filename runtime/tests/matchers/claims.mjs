/** Claims about awkward values, as source text, so that each `expect` gets fresh copies of them. */

const lines = (text) => text.trim().split(/\s*\n\s*|\s{2,}/);

const SCALARS = lines(
  `undefined  null  true  0  -0  1  1.004  NaN  Infinity  1n  ""  "1"  "a.c"  "123"`,
);
const OBJECTS = lines(String.raw`
  []  [1]  [NaN]  [-0]  [undefined]  Array(1)  [1, 2]  ["1"]  [{ a: 1 }]  Object.assign([1], { a: 1 })
  {}  { a: 1 }  { a: undefined }  { a: 1, b: { c: [2] } }  { b: { c: [] } }  { length: 1 }  { 0: 1 }
  { "b.c": 1 }  { [Symbol.for("s")]: 1 }  Object.create({ a: 1 })  new Point()  cyclic()
  Object.assign(Object.create(null), { a: 1 })  new Number(1)  new String("1")
  new Set([1])  new Set([{ a: 1 }])  new Map([["a", 1]])  new Map([["a", 2]])
  new Date(0)  new Date(NaN)  /a.c/  /a.c/g  new URL("http://a.test/")  new URLSearchParams("a=1")
  new Uint8Array([1])  Buffer.from([1])  new Uint8Array([1]).buffer  new Uint8Array([2]).buffer
  new Error("x")  new TypeError("x")  new Error("x", { cause: 1 })  Object.assign(new Error("x"), { a: 1 })
  Point`);
const NESTED = lines(`
  new Set([1, 2])  new Set([2, 1])  new Set([[1], [1]])  new Set([[1], [2]])  new Set([new Set([1])])
  new Map([[{ a: 1 }, 1]])  new Map([[{ a: 1, b: 2 }, 1]])  new Map([[1, undefined]])  new Map([[undefined, 1]])
  [1].values()  [1, 2].values()  Object.assign(new Set([1, 2]), { a: 1 })  new Headers({ a: "1" })
  { a: new Set([1]) }  { a: new Set([2]) }  { a: new Date(0) }  { a: new Date(1) }  { a: [{ a: 1, b: 2 }] }
  { a: [{ a: 1 }] }  { a: new Point() }  { a: { a: 1 } }  { a: cyclic() }  { a: [undefined] }  { a: Array(1) }
  new DataView(new ArrayBuffer(1))  new DataView(new ArrayBuffer(2))  new Int8Array([1])  new Uint8Array([0, 1]).subarray(1)`);
const VALUES = [...SCALARS, ...OBJECTS];
const SAMPLES = lines(
  `undefined  null  1  NaN  "1"  []  [1]  [new Set([1])]  {}  { a: 1 }  { a: undefined }  { size: 1 }  /1/`,
);
const ASYMMETRIC = [
  "expect.anything()",
  ...lines("undefined  Object  Array  String  Number  Function  BigInt  Error  Point").map(
    (type) => `expect.any(${type})`,
  ),
  ...lines(
    "arrayContaining  arrayOf  objectContaining  stringContaining  stringMatching  closeTo",
  ).flatMap((name) =>
    SAMPLES.flatMap((sample) => [`expect.${name}(${sample})`, `expect.not.${name}(${sample})`]),
  ),
];
const FEW = lines(
  `undefined  null  1  "1"  []  [1]  [new Set([2])]  { a: 1 }  {}  new Set([1])  new Point()  new Error("x")  Point`,
);
const THROWN = lines(`
  "x"  null  undefined  { message: "x" }  new Error("x")  new Error("")  new TypeError("x")  new Error("xy")
  new Error("x", { cause: 1 })  new Error("x", { cause: new Error("y") })  new DOMException("x")  () => { throw "x" }`);
const ERRORS = [
  "",
  ...THROWN.slice(0, -1),
  ...lines(`""  "y"  /^x$/  1  Error  TypeError  expect.objectContaining({ message: "x" })`),
];
const PATHS = lines(
  `"a"  "a", 1  "a", undefined  "b.c"  ["b.c"]  "b.c[0]", 2  ["b", "c"], [2]  "length"  "length", 7  "0"  ""  []  0  "size", 1`,
);

function* cross(subjects, matchers, argumentLists, modifiers = ["", ".not"]) {
  for (const subject of subjects)
    for (const matcher of matchers.split(" "))
      for (const args of argumentLists)
        for (const modifier of modifiers) yield `expect(${subject})${modifier}.${matcher}(${args})`;
}

const rejected = (value) => `Promise.reject(${value})`;
const resolved = (value) => `Promise.resolve(${value})`;
const PROMISES = [
  resolved(1),
  rejected(1),
  `() => ${resolved(1)}`,
  `() => ${rejected(1)}`,
  "1",
  "() => 1",
];

// A wait that should pass gets a long limit, so that the machine's load cannot change a verdict.
const [SOON, NEVER] = ["{ timeout: 60000, intervals: [1] }", "{ timeout: 30, intervals: [1] }"];
const counter = (body) => `((n) => () => ${body})(0)`;
const WAITS = [
  `expect.poll(${counter("++n")}, ${SOON}).toBe(3)`,
  `expect.poll(${counter("Promise.resolve(++n)")}, ${SOON}).not.toBeLessThan(3)`,
  `expect.poll(${counter('n++ ? "x" : null')}, ${SOON}).toContain("x")`,
  `expect.poll(${counter('n++ || JSON.parse("{")')}, ${SOON}).toBe(1)`,
  `expect.poll(${counter("n++ || Promise.reject(0)")}, ${SOON}).not.toBe(2)`,
  `expect.poll(${counter("++n")}, { timeout: 0, intervals: [1] }).toBe(3)`,
  `expect.poll(${counter("++n")}, { timeout: 5000, intervals: [5000] }).toBe(2)`,
  `expect.poll(${counter("++n")}, { timeout: 5000, intervals: [1, 5000] }).toBe(3)`,
  `expect.poll(() => new Promise(() => {}), ${NEVER}).not.toBe(1)`,
  `expect.poll(() => new Set([1]), ${NEVER}).toHaveLength(1)`,
  `expect.poll(() => null, ${NEVER}).not.toContain(1)`,
  `expect.poll(1, ${SOON}).toBe(1)`,
  `expect(${counter("expect(++n).toBe(3)")}).toPass(${SOON})`,
  `expect(${counter("expect(++n).toBe(3)")}).toPass({ intervals: [1] })`,
  `expect(${counter("expect(++n).toBe(2)")}).toPass({ timeout: 5000, intervals: [5000] })`,
  `expect(() => false).toPass()`,
  `expect(() => Promise.reject(undefined)).toPass(${NEVER})`,
  `expect(() => new Promise(() => {})).toPass(${NEVER})`,
];

export const CLAIMS = [
  ...cross(VALUES, "toBeDefined toBeUndefined toBeNull toBeNaN toBeTruthy toBeFalsy", [""]),
  ...cross(SCALARS, "toBeTruthy toBeNull", ["1"]),
  ...cross(OBJECTS, "toEqual toStrictEqual toMatchObject", OBJECTS, [""]),
  ...cross(FEW, "toEqual toStrictEqual toMatchObject", FEW),
  ...cross(SCALARS, "toEqual", SCALARS, [""]),
  ...cross(
    VALUES,
    "toContain toContainEqual",
    lines(`undefined  1  0  NaN  "1"  ""  { a: 1 }  ["a", 1]`),
  ),
  ...cross(VALUES, "toHaveLength", lines(`0  1  -1  1.5  "1"`)),
  ...cross(VALUES, "toHaveProperty", PATHS),
  ...cross(VALUES, "toMatch", lines(`"1"  "."  /1/g  1  undefined`)),
  ...cross(VALUES, "toBeInstanceOf", lines("Object  Number  Point  1")),
  ...cross(
    SCALARS,
    "toBe toBeGreaterThan toBeGreaterThanOrEqual toBeLessThan toBeLessThanOrEqual",
    SCALARS,
  ),
  ...cross(SCALARS, "toBeCloseTo", [...SCALARS, "1, 3", "1, 0", "1, -1", "-Infinity"]),
  ...cross(FEW, "toEqual", ASYMMETRIC, [""]),
  ...cross(["1"], "toEqual", ASYMMETRIC, [".not"]),
  ...cross(["{}", "{ a: undefined }", "{ a: 1 }"], "toEqual toStrictEqual toMatchObject", [
    "{ a: expect.anything() }",
    "{ a: expect.not.stringContaining('x') }",
  ]),
  ...cross(
    [...THROWN.map((value) => `() => { throw ${value} }`), "() => {}", "new Error('x')"],
    "toThrow toThrowError",
    ERRORS,
  ),
  ...cross(THROWN.map(rejected), "toThrow", ERRORS, [".rejects", ".rejects.not"]),
  ...cross(THROWN.map(resolved), "toThrow", ["", '"x"'], [".resolves", ".resolves.not"]),
  ...cross(
    PROMISES,
    "toBe toContain",
    ["1", "2"],
    lines(".resolves  .resolves.not  .rejects  .rejects.not"),
  ),
  ...cross(NESTED, "toEqual toStrictEqual toMatchObject", NESTED, [""]),
  ...WAITS,
];

class Point {
  a = 1;
}

function cyclic() {
  const object = { a: 1 };
  return Object.assign(object, { self: object });
}

/** Whether each claim passes. `waits` has `poll` and `toPass` for an `expect` that lacks them. */
export async function verdicts(expect, waits, claims = CLAIMS) {
  const passes = [];
  // Most of the time would go into stack traces.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  for (const claim of claims) {
    const source = waits
      ? claim
          .replace("expect.poll", "waits.poll")
          .replace(/^expect\((.*)\)\.toPass\(/, "waits.toPass($1, ")
      : claim;
    const check = new Function("expect", "waits", "Point", "cyclic", `return ${source}`);
    try {
      await check(expect, waits, Point, cyclic);
      passes.push(true);
    } catch {
      passes.push(false);
    }
  }
  Error.stackTraceLimit = stackTraceLimit;
  return passes;
}
