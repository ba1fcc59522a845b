/** Decides, for one bug, whether the migrated tests detect what the originals do. */

import type { Bug } from "./seeded_bugs";
import { nameOf, type LedgerTest, type SuiteRun } from "./suites";

/** The Playwright tests that failed, by what became of their migrated versions. */
export interface Verdict {
  caught: string[];
  /** Passed, but the original failed at an assertion that the ledger calls projected. */
  projected: string[];
  /** Browser-only tests, which still run in Playwright. */
  stays: string[];
  missed: string[];
}

function failedAtProjection({ assertions }: LedgerTest, stack: string): boolean {
  const frames = stack.replaceAll("\\", "/");
  return assertions.some(
    ({ file, line, fidelity }) => fidelity === "projected" && frames.includes(`/${file}:${line}:`),
  );
}

export function judge(
  kind: Bug["kind"],
  ledger: LedgerTest[],
  original: SuiteRun,
  migrated: SuiteRun,
): Verdict {
  const verdict: Verdict = { caught: [], projected: [], stays: [], missed: [] };
  for (const [name, stack] of original.failed) {
    const test = ledger.find((entry) => nameOf(entry) === name);
    if (migrated.failed.has(name)) verdict.caught.push(name);
    else if (test?.status === "browser-only") verdict.stays.push(name);
    // A projection gives up how a message is drawn, so it excuses no other kind of bug.
    else if (kind === "ui" && test && failedAtProjection(test, stack)) verdict.projected.push(name);
    else verdict.missed.push(name);
  }
  return verdict;
}

/** A bug that no Playwright test catches proves nothing, so it is a problem too. */
export function problemsOf(id: string, { caught, projected, stays, missed }: Verdict): string[] {
  if ([caught, projected, stays, missed].flat().length === 0) return [`${id}: no Playwright test caught it`];
  return missed.map((name) => `${id}: missed by the migrated version of ${name}`);
}
