/** Runs the original suite and the migrated one, with results under the same test names. */

import fs from "node:fs";
import path from "node:path";

import type { JSONReport, JSONReportSuite } from "@playwright/test/reporter";
import type { JsonTestResults } from "vitest/reporters";

import { findMigrate, run, type Outcome } from "./scratch";

/** An entry of migrate's JSON report. */
export interface LedgerTest {
  spec: string;
  title: string;
  status: string;
  output: string | null;
  assertions: { file: string; line: number; fidelity: string }[];
}

export interface SuiteRun {
  seconds: number;
  passed: Set<string>;
  /** Each failed test's error, with its stack. */
  failed: Map<string, string>;
}

export const nameOf = ({ spec, title }: { spec: string; title: string }): string => `${spec} > ${title}`;

export async function migrateAndVerify(copy: string, specs: string[], target: string): Promise<LedgerTest[]> {
  // The caller runs the Playwright suite itself.
  const options = ["--target", target, "--verify", "--proof=off", "--strict", "--format", "json"];
  const { code, stdout, stderr } = await run(copy, [findMigrate(), ...specs, ...options]);
  if (code !== 0) throw new Error(`migrate ended with code ${code}:\n${stdout}${stderr}`);
  return (JSON.parse(stdout) as { tests: LedgerTest[] }).tests;
}

/** Removes the report, so that a later run that crashes cannot be credited with it. */
function takeReport<Report>(file: string, { stdout, stderr }: Outcome): Report {
  if (!fs.existsSync(file)) throw new Error(`The run wrote no report:\n${stdout}${stderr}`);
  const report = JSON.parse(fs.readFileSync(file, "utf8")) as Report;
  fs.rmSync(file);
  return report;
}

export async function runPlaywright(copy: string, specs: string[]): Promise<SuiteRun> {
  const file = path.join(copy, "playwright-results.json");
  const cli = [process.execPath, "node_modules/@playwright/test/cli.js", "test", ...specs];
  // An external target would not have the bug.
  const env = { PLAYWRIGHT_JSON_OUTPUT_FILE: file, CHAT_E2E_BASE_URL: undefined };
  const outcome = await run(copy, [...cli, "--reporter=json", "--trace=off", "--update-snapshots=none"], env);
  const report = takeReport<JSONReport>(file, outcome);
  if (report.errors.length > 0) throw new Error(`Playwright could not run: ${report.errors[0].message}`);

  const result: SuiteRun = { seconds: outcome.seconds, passed: new Set(), failed: new Map() };
  function visit(suite: JSONReportSuite, groups: string[]): void {
    for (const { title, tests } of suite.specs) {
      const name = nameOf({ spec: `e2e-tests/${suite.file}`, title: [...groups, title].join(" > ") });
      const { status, error } = tests[0].results[0];
      if (status === "passed") result.passed.add(name);
      else if (status !== "skipped") result.failed.set(name, error?.stack ?? "");
    }
    for (const group of suite.suites ?? []) visit(group, [...groups, group.title]);
  }
  for (const suite of report.suites) visit(suite, []);
  return result;
}

export async function runMigrated(copy: string, ledger: LedgerTest[]): Promise<SuiteRun> {
  const file = path.join(copy, "vitest-results.json");
  const migrated = ledger.flatMap((test) => (test.output ? [{ ...test, output: test.output }] : []));
  const cli = [
    process.execPath,
    "node_modules/vitest/vitest.mjs",
    "run",
    ...new Set(migrated.map((t) => t.output)),
  ];
  // One worker, as Playwright has. CI keeps vitest from writing snapshots.
  const options = ["--reporter=json", `--outputFile=${file}`, "--no-file-parallelism", "--no-cache"];
  const outcome = await run(copy, [...cli, ...options], { CI: "true" });
  const report = takeReport<JsonTestResults>(file, outcome);

  const result: SuiteRun = { seconds: outcome.seconds, passed: new Set(), failed: new Map() };
  for (const test of migrated) {
    const inFile = report.testResults.find(({ name }) => path.resolve(name) === path.join(copy, test.output));
    const matches = (inFile?.assertionResults ?? []).filter(
      ({ title }) => title === test.title.split(" > ").at(-1),
    );
    if (matches.length !== 1)
      throw new Error(`${test.output} ran ${matches.length} tests for "${test.title}"`);
    const [{ status, failureMessages }] = matches;
    if (status === "passed") result.passed.add(nameOf(test));
    else if (status === "failed") result.failed.set(nameOf(test), failureMessages?.join("\n") ?? "");
  }
  return result;
}
