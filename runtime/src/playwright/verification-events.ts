/** The events of a listing and of a verification. migrator/web/events.py has their types. */

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";

import type { FullConfig, TestError, TestResult } from "@playwright/test/reporter";

import type { Job, Proof, VerificationRun } from "./job";
import { type Entry, isSkipped, isWithin, type Schedule } from "./schedule";

const SHOWN_LINES = 24;
/** The headings of what the emulator adds to a failure. Their first entries are never cut. */
const PAGE_PROBLEMS = /^(Errors in the page|Failed requests):$/;
const FRAME = /^ +at (?:.*\()?(?:file:\/\/)?(.+?):(\d+):\d+\)?$/gm;
/** The flags that leave no test out. */
const NOT_A_FILTER =
  /^--(config|reporter|list|pass-with-no-tests|output|trace|repeat-each|max-failures|global-timeout|workers|update-snapshots)\b/;

type Event = { type: string } & Record<string, unknown>;

/** With the files of its frames, innermost first. */
export function describeError({ message, value, stack = "", location }: TestError = {}): {
  message: string;
  places: { file: string; line: number }[];
} {
  const frames = Array.from(stack.matchAll(FRAME), ([, file, line]) => ({
    file,
    line: Number(line),
  }));
  const places = [...(location ? [location] : []), ...frames].filter(
    ({ file }) => path.isAbsolute(file) && !/[\\/]node_modules[\\/]/.test(file),
  );
  const lines = stripVTControlCharacters(message ?? value ?? "")
    .trim()
    .split("\n");
  const isProblem = (at: number): boolean => PAGE_PROBLEMS.test(lines[at] ?? "");
  const shown = lines.filter((_, at) => at < SHOWN_LINES || isProblem(at) || isProblem(at - 1));
  return { message: shown.join("\n"), places };
}

function isFiltered(config: FullConfig): boolean {
  const greps = [config, ...config.projects].some(
    ({ grep, grepInvert }) => String(grep) !== "/.*/" || [grepInvert ?? []].flat().length,
  );
  return greps || !!config.shard || process.argv.slice(3).some((word) => !NOT_A_FILTER.test(word));
}

/** A test that is not listed may be filtered out, so its spec's source decides whether it is gone. */
function goneFrom(config: FullConfig, schedule: Schedule, proofs: Proof[]): Proof[] {
  const entries = [...schedule.entries.values()];
  const specs = new Set(entries.map(({ spec }) => spec));
  const listed = new Set(
    entries.flatMap((entry) =>
      entry.isSelected ? [`${entry.spec}\0${entry.title}`, schedule.fingerprints.of(entry)] : [],
    ),
  );
  const otherShards = new Set(
    entries.flatMap(({ spec, isSelected }) => (isSelected ? [] : [spec])),
  );
  const hasFilter = isFiltered(config);
  return proofs.filter(({ spec, title, fingerprint }) => {
    if (!existsSync(spec)) return true;
    if (otherShards.has(spec) || listed.has(`${spec}\0${title}`) || listed.has(fingerprint))
      return false;
    const isPartial = hasFilter || !specs.has(spec);
    // A secret in a title is masked in the lock.
    if (isPartial && title.includes("***")) return false;
    return !schedule.fingerprints.mayDeclare(spec, title, isPartial);
  });
}

export function listing(
  config: FullConfig,
  schedule: Schedule,
  trial: VerificationRun,
  proofs: Proof[],
): Event {
  const selected = [...schedule.entries.values()].filter(({ isSelected }) => isSelected);
  const tests = selected.map((entry) => ({
    id: entry.test.id,
    spec: entry.spec,
    title: entry.title,
    line: entry.test.location.line,
    project: entry.project.name,
    fingerprint: schedule.fingerprints.of(entry) ?? "",
    group: entry.group[0].test.id,
    is_set_up: entry.isSetUp,
    is_chromium: entry.isChromium,
    is_skipped: isSkipped(entry),
    runs: entry.runs,
  }));
  const asked = proofs.filter(({ spec }) => isWithin(spec, trial));
  return { type: "listing", tests, gone: goneFrom(config, schedule, asked) };
}

/** The hosts that the network rule has blocked in any Node process, including the app's server. */
function refusedSince(start: Date): string[] {
  const file = process.env.MIGRATE_REFUSALS ?? "";
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
  return lines
    .map((line) => JSON.parse(line))
    .flatMap(({ host, at }) => (at >= +start ? [host] : []));
}

export function attemptEvent(
  job: Job,
  { test, facts, dropped, hasFallenBack }: Entry,
  result: TestResult,
): Event {
  const file = path.join(job.traces, `${test.id}-${result.retry}`);
  const {
    trace,
    cutOff = [],
    hasNoBrowser = false,
    savesState = false,
    overhead = 0,
    spans = [],
    hasDevServer = false,
  } = JSON.parse(existsSync(file) ? readFileSync(file, "utf8") : "{}");
  // If the tracer missed the assertions, as in an unsupported Playwright, the run proves nothing.
  const isTraced =
    trace?.steps.length || !result.steps.some(({ category }) => category === "expect");
  const { status, errors } = dropped ?? result;
  return {
    type: "attempt",
    id: test.id,
    status: hasFallenBack && !dropped ? "skipped" : status,
    expected: test.expectedStatus,
    seconds: Math.max(0, result.duration - overhead) / 1000,
    ended: Date.now() / 1000,
    error: describeError(errors[0]),
    lacks: (dropped?.facts ?? facts)?.lacks ?? "",
    bypass: facts?.engine === "emulator" || hasFallenBack ? "" : (facts?.bypass ?? "unusable"),
    cut_off: [...new Set([...cutOff, ...refusedSince(result.startTime)])],
    saves_state: savesState,
    lender: facts?.lender ?? "",
    approximations: facts?.approximations ?? [],
    is_cold: !!facts?.isCold,
    spans,
    has_dev_server: hasDevServer,
    launch_failed: hasNoBrowser,
    trace: isTraced ? (trace ?? {}) : null,
  };
}
