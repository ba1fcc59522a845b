/** happy-dom keeps its state under symbols, which can be found by name. */

export function symbolOf(object: object | null, name: string): symbol | undefined {
  if (!object) return undefined;
  const own = Object.getOwnPropertySymbols(object).find(({ description }) => description === name);
  return own ?? symbolOf(Object.getPrototypeOf(object), name);
}

export function hidden<T = object>(object: object, name: string): T | undefined {
  const symbol = symbolOf(object, name);
  return symbol && Reflect.get(object, symbol);
}
