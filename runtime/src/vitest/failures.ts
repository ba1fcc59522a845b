/** What a user reads when a test fails: the test's own line, the cause, and the page. */

import { ariaSnapshot } from "../api/aria";
import { MASK } from "../api/injected-script";
import { PRINT_LIMIT, aroundDifference, clipped, truncated } from "../api/truncation";
import { queryAll } from "../api/query";
import { prepareWindow } from "../api/window";
import { TimeoutError, setMessage } from "../base/errors";
import type { Run } from "../base/current-run";
import { atPendingCall, withoutOwnFrames } from "../base/stack-frames";
import type { TimeSlot } from "./deadline";
import { pageExcerpt } from "../api/page-excerpt";

const ERROR_LINES = 28;
const OTHER_LINES = 5;
const PAGE_LINES = 16;
const PAGE_WIDTH = 160;

export function timeoutOf({ waitingFor }: Run, { owner, timeout }: TimeSlot): Error {
  const waiting = waitingFor ? `\nWaiting for ${waitingFor}` : "";
  return atPendingCall(new TimeoutError(`${owner} timeout of ${timeout}ms exceeded.${waiting}`));
}

/** Masks the fields, not the printed text, where a value may be quoted or escaped. */
function withPasswordsMasked(print: () => string): string {
  const fields = queryAll("input[type=password i]").filter((field) => Reflect.get(field, "value"));
  // React defines its own `value` property on each field.
  const own = fields.map((field) => Object.getOwnPropertyDescriptor(field, "value"));
  for (const field of fields)
    Object.defineProperty(field, "value", { value: MASK, configurable: true });
  try {
    return print();
  } finally {
    fields.forEach((field, index) => {
      Reflect.deleteProperty(field, "value");
      if (own[index]) Object.defineProperty(field, "value", own[index]);
    });
  }
}

export function describePage({ lastSelector = "" }: Run): string {
  if (!globalThis.window?.document?.body || PRINT_LIMIT === 0) return "";
  prepareWindow(window);
  const shown = withPasswordsMasked(() =>
    PRINT_LIMIT
      ? truncated(ariaSnapshot(document.body), PRINT_LIMIT)
      : clipped(pageExcerpt(lastSelector, PAGE_LINES), Infinity, PAGE_WIDTH),
  );
  return shown && `The page at that moment:\n${shown}`;
}

/** vitest prints the two values as a diff, with every line of both. Returns whether they were truncated. */
function cutDiff(error: { expected: unknown; actual: unknown }): boolean {
  const [expected, actual] = aroundDifference(error.expected, error.actual);
  if (Object.is(expected, error.expected) && Object.is(actual, error.actual)) return false;
  return Reflect.set(error, "expected", expected) && Reflect.set(error, "actual", actual);
}

/** Merges the errors into one that fits a screen, without the runtime's stack frames. */
export function firstOf([first, ...others]: Error[], page = ""): Error {
  const also = others.map(({ message }) => `Also: ${clipped(message, OTHER_LINES)}`).join("\n\n");
  const hasDiff = "expected" in first && "actual" in first && cutDiff(first);
  const own = clipped(String(first.message), hasDiff ? OTHER_LINES : ERROR_LINES);
  setMessage(first, [own, clipped(also, 2 * OTHER_LINES), page].filter(Boolean).join("\n\n"));
  Reflect.set(first, "stack", withoutOwnFrames(first.stack));
  return first;
}
