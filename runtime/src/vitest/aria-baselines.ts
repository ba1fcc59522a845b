/** `toMatchAriaSnapshot` against a baseline file. */

import type { Timeout } from "../api/driver";
import type { Locator } from "../api/locator";
import { type Assertion, assertOnWeb } from "./web-assertions";
import { displayPath, readBaseline, updatesBaselines, writeBaseline } from "./baselines";
import { currentInfo } from "./current-test";
import { snapshotPath } from "./snapshot-paths";

export async function assertAriaBaseline(locator: Locator, assertion: Assertion): Promise<void> {
  const info = currentInfo("toMatchAriaSnapshot()");
  const { name, timeout } = (assertion.args[0] ?? {}) as Timeout & { name?: string };
  const key = name || ++info.snapshotCounts.aria;
  const candidates = [snapshotPath(info, "aria", key), snapshotPath(info, "aria", key, ".yml")];
  const file = candidates.find((candidate) => readBaseline(candidate)) ?? candidates[0];
  const baseline = readBaseline(file);
  try {
    if (!baseline) throw new Error(`A snapshot doesn't exist at ${displayPath(file)}.`);
    await assertOnWeb(locator, { ...assertion, args: [baseline, { timeout }] });
    if (!assertion.isNot) info.baselines.record(file, "matches");
  } catch (error) {
    if (assertion.isNot) throw error;
    const actual = (await locator.count()) === 1 ? await locator.ariaSnapshot() : undefined;
    if (actual !== undefined && updatesBaselines()) return writeBaseline(file, actual);
    info.baselines.record(file, baseline ? "differs" : "absent", actual);
    throw error;
  }
}
