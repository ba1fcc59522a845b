/** A window's console. Nothing is printed, as in a headless browser. */

import { defineAll, type DomWindow } from "../base/patch";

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

export function installConsole(
  window: DomWindow,
  log: (type: string, values: unknown[]) => void,
): void {
  const write =
    (type: string) =>
    (...values: unknown[]) =>
      log(type, values);
  const console = {
    ...Object.fromEntries(SILENT.map((name) => [name, () => {}])),
    ...Object.fromEntries(Object.entries(TYPES).map(([name, type]) => [name, write(type)])),
    assert: (holds: unknown, ...values: unknown[]) => void (holds || write("assert")(...values)),
  };
  defineAll(window, { console });
}
