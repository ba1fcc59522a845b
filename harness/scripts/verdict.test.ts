// @vitest-environment node
import { expect, it } from "vitest";

import type { Bug } from "./seeded_bugs";
import type { LedgerTest, SuiteRun } from "./suites";
import { judge, problemsOf } from "./verdict";

const spec = "e2e-tests/a.spec.ts";
const assertions = [
  { file: spec, line: 1, fidelity: "projected" },
  { file: spec, line: 12, fidelity: "exact" },
];
const ledger: LedgerTest[] = [
  { spec, title: "one", status: "migrated", output: "a.test.ts", assertions },
  { spec, title: "two", status: "migrated", output: "a.test.ts", assertions },
  { spec, title: "iframe", status: "browser-only", output: null, assertions: [] },
];

function failing(titles: string[], line = 0): SuiteRun {
  const failed = new Map(titles.map((title) => [`${spec} > ${title}`, `at /copy/${spec}:${line}:3`]));
  return { seconds: 0, passed: new Set(), failed };
}

it.each<[string, Bug["kind"], string, number, string[], string]>([
  ["the same test fails", "flow", "one", 12, ["one"], "caught"],
  ["only another test fails", "flow", "one", 12, ["two"], "missed"],
  ["a UI bug fails at a projection", "ui", "one", 1, [], "projected"],
  ["a UI bug fails at an exact assertion", "ui", "one", 12, [], "missed"],
  ["a flow bug fails at a projection", "flow", "one", 1, [], "missed"],
  ["the test stays in Playwright", "flow", "iframe", 12, [], "stays"],
  ["the ledger lacks the test", "ui", "unknown", 1, [], "missed"],
])("when %s", (_case, kind, title, line, migratedFailures, column) => {
  const verdict = judge(kind, ledger, failing([title], line), failing(migratedFailures));

  expect(verdict).toEqual({
    caught: [],
    projected: [],
    stays: [],
    missed: [],
    [column]: [`${spec} > ${title}`],
  });
  expect(problemsOf("bug", verdict)).toHaveLength(column === "missed" ? 1 : 0);
});

it("refuses a bug that Playwright does not catch", () => {
  const verdict = judge("flow", ledger, failing([]), failing(["one"]));
  expect(problemsOf("bug", verdict)).toEqual(["bug: no Playwright test caught it"]);
});
