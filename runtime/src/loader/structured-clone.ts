/** The structured clone algorithm, which refuses what a browser's does. */

/** Node would copy a DOM node or an event as an empty object. */
export function clone<Value>(value: Value, options?: StructuredSerializeOptions): Value {
  const reached = new Set<unknown>([value]);
  for (const each of reached) {
    if (typeof each !== "object" || !each || ArrayBuffer.isView(each)) continue;
    const inherits = (name: string): boolean => name in each && !Object.hasOwn(each, name);
    if (inherits("cloneNode") || inherits("stopImmediatePropagation"))
      throw new DOMException(
        `${each.constructor.name} object could not be cloned.`,
        "DataCloneError",
      );
    for (const field of Object.values(Object.getOwnPropertyDescriptors(each))) {
      if (field.enumerable) reached.add(field.value);
    }
  }
  return structuredClone(value, options);
}
