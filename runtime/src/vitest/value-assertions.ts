/** Assertions on plain values: the value matchers, and baselines. */

import { existsSync, readFileSync } from "node:fs";
import type { Assertion } from "./web-assertions";
import { unsupported } from "../base/errors";
import { recordFailure } from "../base/current-run";
import { assertValue } from "../matchers/values";
import { displayPath, updatesBaselines, writeBaseline } from "./baselines";
import { currentInfo, currentTest } from "./current-test";
import { snapshotPath } from "./snapshot-paths";

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

export function assertOnValue(received: unknown, assertion: Assertion): void {
  const { name, isNot } = assertion;
  if (name === "toMatchSnapshot") return assertBaseline(received, assertion);
  if (name === "toBeOK")
    return assertValue((received as { ok(): boolean }).ok(), {
      ...assertion,
      name: "toBe",
      args: [true],
    });
  assertValue(received, assertion);
  if (!isNot && /^to(Be|Equal|StrictEqual)$/.test(name))
    currentTest()?.info.baselines.noteEqual(received);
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
  // As in Playwright, text is compared once decoded, and a .txt file takes nothing but text.
  const matches = isText
    ? baseline?.toString() === received
    : !file.endsWith(".txt") && !!baseline?.equals(received);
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
  const bare = (text: string): string => text.replace(/^\ufeff|\r|\n$/g, "");
  const isCosmetic = isText && bare(expected) === bare(actual);
  const cause = isCosmetic ? " only in line endings or a byte-order mark" : "";
  throw Object.assign(new Error(`The value differs from ${shown}${cause}.`), {
    actual,
    expected,
    showDiff: true,
  });
}
