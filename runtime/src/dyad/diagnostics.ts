/** The app's own log and stray errors, which Playwright shows but never fails a test for. */

import { format } from "node:util";
import { clipped } from "../api/truncation";
import { configure } from "../vitest/config";
import { CACHE } from "./cache";

const KEPT_LINES = 8;
const recent: string[] = [];

function record(line: string): void {
  if (process.env.DEBUG_LOGS === "true") console.log(line);
  recent.push(clipped(line.split("\n", 3).join(" ").replace(/\s+/g, " "), 1, 200));
  if (recent.length > KEPT_LINES) recent.shift();
}

/** A console that keeps warnings and errors for a failure. DEBUG_LOGS=true prints everything. */
export function appConsole(source: "main" | "renderer"): Console {
  const keep = (...values: unknown[]) => record(`[${source}] ${format(...values)}`);
  const chatter = process.env.DEBUG_LOGS === "true" ? keep : () => {};
  return { ...console, error: keep, warn: keep, log: chatter, info: chatter, debug: chatter };
}

export function takeAppLog(): string {
  return recent.splice(0).join("\n");
}

/**
 * Electron logs what the app leaves unhandled and carries on. Anything that does not come from
 * the app's bundles is the test's own, and fails it.
 */
export function tolerateAppErrors(): () => void {
  const isAppError = (error: unknown) =>
    String((error as Error | undefined)?.stack).includes(CACHE);
  configure({ isAppError });
  const emitter: NodeJS.EventEmitter = process;
  const restores = ["unhandledRejection", "uncaughtException"].map((event) => {
    const original = emitter.listeners(event) as ((error: unknown) => void)[];
    const restore = () => {
      emitter.removeListener(event, filter);
      for (const listener of original) emitter.on(event, listener);
    };
    const filter = (error: unknown) => {
      if (isAppError(error)) {
        record(`[${event}] ${format(error)}`);
      } else {
        for (const listener of original) listener(error);
      }
    };
    emitter.removeAllListeners(event).on(event, filter);
    return restore;
  });
  return () => restores.forEach((restore) => restore());
}
