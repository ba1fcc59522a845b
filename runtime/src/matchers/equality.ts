/**
 * Deep equality as Playwright has it, which is Jest's. vitest's differs in errors and typed arrays.
 * Adapted from @jest/expect-utils: MIT licence, (c) Meta Platforms, Inc. and Pivotal Labs.
 */

// oxlint-disable-next-line typescript/no-explicit-any
export type Value = any;
/** Undefined leaves the pair to the next tester. */
type Tester = (a: Value, b: Value, testers: Tester[]) => boolean | undefined;
/** The pairs whose comparison is under way, which ends a cycle. */
type Ancestors = [unknown, unknown][];

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);
const hasOwn = (object: object, key: PropertyKey): boolean =>
  Object.prototype.hasOwnProperty.call(object, key);
const isPattern = (value: Value): boolean => !!value && isA("Function", value.asymmetricMatch);
const isDomNode = (value: Value): boolean =>
  typeof value.nodeType === "number" && typeof value.isEqualNode === "function";

export const isA = <T>(tag: string, value: unknown): value is T => tagOf(value) === tag;
export const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null;
export const isError = (value: unknown): boolean =>
  value instanceof Error || /^(Error|Exception|DOMException)$/.test(tagOf(value));

export function ownKeys(object: object): (string | symbol)[] {
  return Reflect.ownKeys(object).filter((key) =>
    Object.prototype.propertyIsEnumerable.call(object, key),
  );
}

/** Unless `isStrict`, a key that is undefined counts as absent. */
export function equals(
  a: Value,
  b: Value,
  testers: Tester[] = [],
  isStrict = false,
  ancestors: Ancestors = [],
): boolean {
  if (isPattern(a) !== isPattern(b)) {
    const verdict = isPattern(a) ? a.asymmetricMatch(b) : b.asymmetricMatch(a);
    if (verdict !== undefined) return verdict;
  }
  for (const tester of testers) {
    const verdict = tester(a, b, testers);
    if (verdict !== undefined) return verdict;
  }
  if (a instanceof Error && b instanceof Error) return a.message === b.message;
  if (Object.is(a, b)) return true;
  const tag = tagOf(a);
  if ([a, b].some((each) => !isObject(each)) || tag !== tagOf(b)) return false;
  if (/^(Boolean|String|Number)$/.test(tag)) return Object.is(a.valueOf(), b.valueOf());
  if (tag === "Date") return +a === +b;
  if (tag === "RegExp") return a.source === b.source && a.flags === b.flags;
  if (tag === "URL") return a.href === b.href;
  if (isDomNode(a) && isDomNode(b)) return a.isEqualNode(b);
  const cycle = ancestors.find(([x, y]) => x === a || y === b);
  if (cycle) return cycle[0] === a && cycle[1] === b;
  if (isStrict && tag === "Array" && a.length !== b.length) return false;

  const mayLack = (value: unknown): boolean =>
    !isStrict && (value === undefined || isPattern(value));
  const inner: Ancestors = [[a, b], ...ancestors];
  return [...new Set([...ownKeys(a), ...ownKeys(b)])].every(
    (key) =>
      (hasOwn(a, key) || mayLack(b[key])) &&
      (hasOwn(b, key) || mayLack(a[key])) &&
      equals(a[key], b[key], testers, isStrict, inner),
  );
}

/** A built-in class is the same in every realm. */
function haveOneClass({ constructor: a }: Value, { constructor: b }: Value): boolean {
  const isBuiltIn = (type: unknown): boolean =>
    typeof type === "function" && String(type).includes("[native code]");
  return a === b || (isBuiltIn(a) && isBuiltIn(b) && a.name === b.name);
}

export function sameItems(
  a: Value,
  b: Value,
  testers: Tester[],
  ancestors: Ancestors = [],
): boolean | undefined {
  const isCollection = (value: Value): boolean =>
    !!value?.[Symbol.iterator] &&
    isObject(value) &&
    !Array.isArray(value) &&
    !ArrayBuffer.isView(value);
  if (!isCollection(a) || !isCollection(b)) return undefined;
  if (!haveOneClass(a, b) || (a.size !== undefined && a.size !== b.size)) return false;
  const cycle = ancestors.find(([x]) => x === a);
  if (cycle) return cycle[1] === b;

  const others = testers.filter((tester) => tester !== sameItems);
  const nested: Tester = (x, y) => sameItems(x, y, others, [[a, b], ...ancestors]);
  const same = (x: unknown, y: unknown): boolean => equals(x, y, [...others, nested]);
  const [ours, theirs] = [[...a], [...b]];
  const isImmutable = (kind: string): boolean => !!a[`@@__IMMUTABLE_${kind}__@@`];
  const isUnordered = (isImmutable("SET") || isImmutable("KEYED")) && !isImmutable("ORDERED");
  if (/^(Set|Map)$/.test(tagOf(a)) || isUnordered)
    return ours.every((x) => (tagOf(b) === "Set" && b.has(x)) || theirs.some((y) => same(x, y)));
  if (ours.length !== theirs.length || !ours.every((x, i) => same(x, theirs[i]))) return false;
  const properties = (object: Value): unknown[] =>
    [...Object.getOwnPropertySymbols(object), ...Object.keys(object)]
      .filter((key) => key !== Symbol.iterator)
      .map((key) => [key, object[key]]);
  return isImmutable("ORDERED") || isImmutable("RECORD") || equals(properties(a), properties(b));
}

export function hasSubset(
  object: Value,
  subset: Value,
  testers: Tester[],
  ancestors: unknown[] = [],
): boolean | undefined {
  const isWhole = [Error, Date, Set, Map].some((type) => subset instanceof type);
  if (isWhole || !isObject(subset) || Array.isArray(subset) || ancestors.includes(subset))
    return undefined;
  const has = (owner: unknown, key: PropertyKey): boolean =>
    isObject(owner) &&
    owner !== Object.prototype &&
    (hasOwn(owner, key) || has(Object.getPrototypeOf(owner), key));
  const others = testers.filter((tester) => tester !== hasSubset);
  const inner = [subset, ...ancestors];
  const nested: Tester = (x, y) => hasSubset(x, y, others, inner);
  return ownKeys(subset).every((key) => {
    const wanted = Reflect.get(subset, key);
    const rest = inner.includes(wanted) ? others : [...others, nested];
    return has(object, key) && equals(object[key], wanted, rest);
  });
}

export function sameClass(a: Value, b: Value): false | undefined {
  const isSame = a == null || b == null || [a, b].every(Array.isArray) || haveOneClass(a, b);
  return isSame ? undefined : false;
}

export function sameHoles(a: Value, b: Value, testers: Tester[]): boolean | undefined {
  if (!Array.isArray(a) || !Array.isArray(b)) return undefined;
  const others = testers.filter((tester) => tester !== sameHoles);
  return equals(a, b, others, true) && equals(Object.keys(a), Object.keys(b));
}

export function sameBytes(a: Value, b: Value): boolean | undefined {
  if (tagOf(a) === "ArrayBuffer" && tagOf(b) === "ArrayBuffer")
    return Buffer.from(a).equals(Buffer.from(b));
  if (!ArrayBuffer.isView(a) || !ArrayBuffer.isView(b)) return undefined;
  const [ours, theirs] = [a, b].map((view) =>
    Buffer.from(view.buffer, view.byteOffset, view.byteLength),
  );
  return ours.equals(theirs);
}
