/** Reads the first argument of `selectOption`. */

import type { Driver } from "./driver";
import type { OptionChoice } from "./form-actions";
import { UNWRAP } from "./serialization";

const FIELDS = { value: "string", label: "string", index: "integer" };

const typeOf = (value: unknown): string => (value === null ? "null" : typeof value);

export function optionChoices(driver: Driver, given: unknown): OptionChoice[] {
  return [given ?? []].flat().map((choice, at) => {
    if (typeof choice === "string") return choice;
    if (typeOf(choice) !== "object")
      throw new Error(`options[${at}]: expected object, got ${typeOf(choice)}`);
    const option: HTMLOptionElement | undefined = Object(choice)[UNWRAP]?.(driver);
    if (option) return { index: option.index, value: option.value };
    for (const [name, type] of Object.entries(FIELDS)) {
      const value: unknown = Object(choice)[name];
      const fits = type === "string" ? typeof value === type : Number.isInteger(value);
      if (value !== undefined && !fits)
        throw new Error(`options[${at}].${name}: expected ${type}, got ${typeOf(value)}`);
    }
    return choice as OptionChoice;
  });
}
