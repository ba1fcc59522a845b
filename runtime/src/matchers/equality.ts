/** Deep equality with Playwright's verdicts. vitest's differ for errors and typed arrays. */

// oxlint-disable-next-line typescript/no-explicit-any
export type Value = any;

/** With none of these, only own properties count, as inside `expect.objectContaining`. */
export interface Rules {
  /** The items of sets, maps and other iterables count. */
  items?: boolean;
  /** Classes, the holes of arrays and the bytes of buffers count. */
  types?: boolean;
  /** A property that is undefined is not the same as none. */
  undefinedProperties?: boolean;
  /** The received object may have more properties than the expected one. */
  partial?: boolean;
}

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);
const isPattern = (value: Value): boolean => typeof value?.asymmetricMatch === "function";

export const isA = <T>(tag: string, value: unknown): value is T => tagOf(value) === tag;
export const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null;
export const isError = (value: unknown): boolean =>
  value instanceof Error || /^(Error|Exception|DOMException)$/.test(tagOf(value));
export const ownKeys = (object: object): (string | symbol)[] => Reflect.ownKeys({ ...object });

/** Objects of these kinds are compared by one primitive value, and their properties are ignored. */
const ESSENCE: Record<string, (value: Value) => unknown> = {
  Boolean: (value) => value.valueOf(),
  Number: (value) => value.valueOf(),
  String: (value) => value.valueOf(),
  RegExp: String,
  URL: String,
  // An invalid date equals no other.
  Date: (value) => (Number.isNaN(+value) ? value : +value),
};

export function equals(received: Value, expected: Value, rules: Rules = {}): boolean {
  return compare(received, expected, rules, []);
}

/** `path` contains the pairs that are being compared, to detect cycles. */
function compare(a: Value, b: Value, rules: Rules, path: unknown[][]): boolean {
  if (isPattern(a) !== isPattern(b))
    return isPattern(b) ? b.asymmetricMatch(a) : a.asymmetricMatch(b);
  if (path.some(([x, y]) => x === a && y === b)) return true;
  const same = (x: Value, y: Value, inner = rules): boolean =>
    compare(x, y, inner, [...path, [a, b]]);

  if (rules.items && [a, b].every(isCollection)) return haveSameItems(a, b, rules, same);
  if (rules.partial && isPart(b))
    return ownKeys(b).every((key) => offers(a, key) && same(a[key], b[key]));
  if (!isObject(a) || !isObject(b) || a === b) return Object.is(a, b);
  return haveSameContent(a, b, rules, same);
}

type Same = (a: Value, b: Value, rules?: Rules) => boolean;

function haveSameContent(a: Value, b: Value, rules: Rules, same: Same): boolean {
  const areArrays = Array.isArray(a) && Array.isArray(b);
  if (rules.types && !areArrays && !areOfOneClass(a, b)) return false;
  if (rules.types && [a, b].every(isBinary)) return bytesOf(a).equals(bytesOf(b));
  if (a instanceof Error && b instanceof Error) return a.message === b.message;
  if (tagOf(a) !== tagOf(b)) return false;
  if (a.isEqualNode && b.isEqualNode) return a.isEqualNode(b);
  const essence = ESSENCE[tagOf(a)];
  if (essence) return Object.is(essence(a), essence(b));

  const [ours, theirs] = [a, b].map((object) => new Set(ownKeys(object)));
  const isExact = rules.undefinedProperties || (rules.types && areArrays);
  if (isExact && areArrays && a.length !== b.length) return false;
  const mayBeAbsent = (value: unknown): boolean =>
    !isExact && (value === undefined || isPattern(value));
  return [...new Set([...ours, ...theirs])].every((key) => {
    const isInBoth = ours.has(key) && theirs.has(key);
    return (isInBoth || mayBeAbsent(ours.has(key) ? a[key] : b[key])) && same(a[key], b[key]);
  });
}

function haveSameItems(a: Value, b: Value, rules: Rules, same: Same): boolean {
  const [ours, theirs] = [[...a], [...b]];
  const inner = { ...rules, undefinedProperties: false };
  if (!areOfOneClass(a, b) || ours.length !== theirs.length) return false;
  if (isA("Set", a) || isA("Map", a))
    return ours.every((x) => theirs.some((y) => same(x, y, inner)));
  const propertiesOf = (object: object): unknown => ({ ...object, [Symbol.iterator]: undefined });
  return (
    ours.every((x, at) => same(x, theirs[at], inner)) && same(propertiesOf(a), propertiesOf(b), {})
  );
}

const isBinary = (value: unknown): boolean =>
  ArrayBuffer.isView(value) || isA("ArrayBuffer", value);
const bytesOf = (value: Value): Buffer =>
  Buffer.from(value.buffer ?? value, value.byteOffset, value.byteLength);

const isCollection = (value: unknown): boolean =>
  isObject(value) && Symbol.iterator in value && !Array.isArray(value) && !isBinary(value);

/** Whether `toMatchObject` treats the value as a subset of an object's properties. */
const isPart = (value: unknown): boolean =>
  isObject(value) &&
  !Array.isArray(value) &&
  ![Error, Date, Set, Map].some((type) => value instanceof type);

/** Properties inherited from `Object.prototype` do not count. */
const offers = (object: unknown, key: PropertyKey): boolean =>
  isObject(object) &&
  key in object &&
  (!(key in Object.prototype) || Reflect.get(object, key) !== Reflect.get(Object.prototype, key));

/** A page has built-in classes of its own, under the same names. */
function areOfOneClass({ constructor: a }: Value, { constructor: b }: Value): boolean {
  return (
    a === b || (a?.name === b?.name && [a, b].every((type) => /\[native code\]/.test(String(type))))
  );
}
