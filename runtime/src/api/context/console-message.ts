/** Playwright's ConsoleMessage. */

import { format } from "node:util";

import { guarded } from "../guard";

export function consoleMessage(type: string, values: unknown[]): object {
  const text = (): string =>
    values.map((value) => (typeof value === "string" ? value : format(value))).join(" ");
  return guarded("consoleMessage", { type: () => type, text, toString: text });
}
