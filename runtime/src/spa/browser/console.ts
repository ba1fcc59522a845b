/** A window's console, as Playwright's `console` events. Nothing is printed, as in a headless browser. */

import { format } from "node:util";

import { guarded } from "../../page/guard";
import { define, type PageWindow } from "./emulator";

const TYPES = {
  log: "log",
  debug: "debug",
  info: "info",
  warn: "warning",
  error: "error",
  trace: "trace",
  table: "table",
  dir: "dir",
};
const SILENT = "group groupCollapsed groupEnd time timeEnd timeLog count countReset clear".split(
  " ",
);

export function consoleMessage(type: string, values: unknown[]): object {
  const text = (): string =>
    values.map((value) => (typeof value === "string" ? value : format(value))).join(" ");
  return guarded("consoleMessage", { type: () => type, text, toString: text });
}

export function installConsole(window: PageWindow, emit: (message: object) => void): void {
  const write =
    (type: string) =>
    (...values: unknown[]) =>
      emit(consoleMessage(type, values));
  const console = {
    ...Object.fromEntries(SILENT.map((name) => [name, () => {}])),
    ...Object.fromEntries(Object.entries(TYPES).map(([name, type]) => [name, write(type)])),
    assert: (holds: unknown, ...values: unknown[]) => void (holds || write("assert")(...values)),
  };
  define(window, { console });
}
