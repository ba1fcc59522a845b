/** Assertions on plain values: vitest's own, held to Playwright's meaning where that is stricter. */

import { existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { displayPath, updatesBaselines, writeBaseline } from "./baselines";
import { unsupported } from "./errors";
import { currentInfo, currentRun, recordFailure } from "./running";
import { snapshotPath } from "./snapshot-paths";
import type { Assertion } from "./web-assertions";

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

/** What Playwright demands of the received value, with or without `not`. */
const PRECONDITIONS: Record<
  string,
  ((received: unknown, expected: unknown) => boolean) | undefined
> = {
  toContain: (received, expected) =>
    typeof received === "string"
      ? typeof expected === "string"
      : isObject(received) && Symbol.iterator in received,
  toContainEqual: (received) => received !== null && received !== undefined,
  toHaveProperty: (received) => received !== null && received !== undefined,
  toHaveLength: (received) => typeof Object(received).length === "number",
  toMatchObject: (received, expected) => isObject(received) && isObject(expected),
  toBeCloseTo: (received) => typeof received === "number",
};

/** Playwright compares only the message of an expected error, and finds "" in any message. */
function thrownPattern(expected: unknown): unknown {
  if (!(expected instanceof Error)) return expected || undefined;
  return new RegExp(`^${expected.message.replace(/[^\w\s]/g, "\\$&")}$`);
}

export function assertOnValue(received: unknown, assertion: Assertion): void {
  const { name, isNot, message } = assertion;
  let { args } = assertion;
  if (name === "toMatchSnapshot") return assertBaseline(received, assertion);
  if (name === "toBeOK") {
    return assertOnValue((received as { ok(): boolean }).ok(), {
      ...assertion,
      name: "toBe",
      args: [true],
    });
  }
  if (PRECONDITIONS[name]?.(received, args[0]) === false) {
    throw new Error(`Matcher error: ${name} cannot be used on ${String(received)}`);
  }
  if (name.startsWith("toThrow")) args = [thrownPattern(args[0])];
  const subject = name === "toContainEqual" ? [...(received as Iterable<unknown>)] : received;
  const matchers = isNot ? expect(subject, message).not : expect(subject, message);
  Reflect.apply(Reflect.get(matchers, name), matchers, args);
  if (!isNot && /^to(Be|Equal|StrictEqual)$/.test(name))
    currentRun()?.info.baselines.noteEqual(received);
}

function assertBaseline(received: unknown, { args, isNot }: Assertion): void {
  const info = currentInfo("toMatchSnapshot()");
  const isText = typeof received === "string";
  if (!isText && !Buffer.isBuffer(received))
    throw new Error("toMatchSnapshot() takes a string or a Buffer");
  const given = args[0] as string | string[] | { name?: string } | undefined;
  const name = isObject(given) && !Array.isArray(given) ? given.name : given;
  const file = snapshotPath(
    info,
    "snapshot",
    name || ++info.snapshotCounts.snapshot,
    isText ? ".txt" : ".dat",
  );
  if (/\.(png|jpe?g)$/.test(file)) unsupported("Comparing images");

  const baseline = existsSync(file) ? readFileSync(file) : undefined;
  const matches = baseline?.equals(Buffer.from(received as string)) ?? false;
  const shown = displayPath(file);
  if (isNot) {
    if (!baseline || matches) throw new Error(`The value should differ from an existing ${shown}.`);
    return;
  }
  if (!matches && updatesBaselines()) return writeBaseline(file, received);
  const actual = received.toString();
  info.baselines.record(file, matches ? "matches" : baseline ? "differs" : "absent", actual);
  if (matches) return;
  // As in Playwright, the test goes on, so that one run finds every missing baseline.
  if (!baseline) return recordFailure(new Error(`A snapshot doesn't exist at ${shown}.`));
  const expected = baseline.toString();
  const isCosmetic = expected.replace(/^\ufeff|\r/g, "") === actual.replaceAll("\r", "");
  const cause = isCosmetic ? " only in line endings or a byte-order mark" : "";
  throw Object.assign(new Error(`The value differs from ${shown}${cause}.`), {
    actual,
    expected,
    showDiff: true,
  });
}
