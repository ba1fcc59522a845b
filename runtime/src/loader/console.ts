/** A window's console. Nothing is printed, as in a headless browser. */

import { defineAll, type DomWindow } from "../base/patch";

/** Each method that passes its arguments on, with the type that Playwright gives it. */
const TYPES = {
  log: "log",
  debug: "debug",
  info: "info",
  warn: "warning",
  error: "error",
  table: "table",
  dir: "dir",
  dirxml: "dirxml",
};
/** Without arguments, these methods log their own name. */
const NAMED = {
  trace: "trace",
  group: "startGroup",
  groupCollapsed: "startGroupCollapsed",
  groupEnd: "endGroup",
  clear: "clear",
};

export function installConsole(
  window: DomWindow,
  log: (type: string, values: unknown[]) => void,
): void {
  const counts = new Map<string, number>();
  const starts = new Map<string, number>();
  const write =
    (type: string, ...fallback: string[]) =>
    (...values: unknown[]): void => {
      if (values.length + fallback.length) log(type, values.length ? values : fallback);
    };
  const tellTime = (type: string, label: string, rest: unknown[] = []): void => {
    if (!starts.has(label)) return log("warning", [`Timer '${label}' does not exist`]);
    log(type, [`${label}: ${performance.now() - starts.get(label)!} ms`, ...rest]);
  };
  const console = {
    ...Object.fromEntries(Object.entries(TYPES).map(([name, type]) => [name, write(type)])),
    ...Object.fromEntries(
      Object.entries(NAMED).map(([name, type]) => [name, write(type, `console.${name}`)]),
    ),
    assert: (holds: unknown, ...values: unknown[]) =>
      void (holds || write("assert", "console.assert")(...values)),
    count(label = "default") {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      log("count", [`${label}: ${counts.get(label)}`]);
    },
    countReset: (label = "default") => void counts.delete(label),
    time: (label = "default") => void starts.set(label, performance.now()),
    timeLog: (label = "default", ...rest: unknown[]) => tellTime("log", label, rest),
    timeEnd(label = "default") {
      tellTime("timeEnd", label);
      starts.delete(label);
    },
    // These methods matter only to the developer tools.
    profile() {},
    profileEnd() {},
    timeStamp() {},
    createTask: () => ({ run: (task: () => unknown) => task() }),
    context: () => console,
  };
  defineAll(window, { console });
}
