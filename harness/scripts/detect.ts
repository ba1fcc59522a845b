/** `npm run detect`: runs both suites against each seeded bug, in a scratch copy. */

import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

import { messageOf } from "@/ipc/envelope";

import { makeScratchCopy, PROJECT } from "./scratch";
import { BUGS, type Bug } from "./seeded_bugs";
import {
  migrateAndVerify,
  nameOf,
  runMigrated,
  runPlaywright,
  type LedgerTest,
  type SuiteRun,
} from "./suites";
import { judge, problemsOf } from "./verdict";

function withBug({ id, file, find, replace }: Bug): string {
  const pieces = fs.readFileSync(path.join(PROJECT, file), "utf8").split(find);
  if (pieces.length !== 2)
    throw new Error(`${id}: ${file} holds \`${find}\` ${pieces.length - 1} times, not once`);
  return pieces.join(replace);
}

function selectBugs(ids: string[], target: string): Bug[] {
  if (ids.length === 0) return BUGS.filter(({ kind }) => kind !== "wiring" || target === "dom");
  return ids.map((id) => {
    const bug = BUGS.find((candidate) => candidate.id === id);
    if (!bug)
      throw new Error(`No bug is named ${id}. The bugs are:\n${BUGS.map((known) => known.id).join("\n")}`);
    return bug;
  });
}

function requirePassing(suite: string, result: SuiteRun, tests: LedgerTest[]): string {
  const broken = tests.map(nameOf).find((name) => !result.passed.has(name));
  if (broken)
    throw new Error(`${suite}: ${broken} does not pass without a bug.\n${result.failed.get(broken) ?? ""}`);
  return `${suite}: ${tests.length} tests in ${result.seconds.toFixed(1)} s`;
}

const printRow = (...cells: (string | number)[]): void => console.log(`| ${cells.join(" | ")} |`);

async function detect(copy: string, bugs: Bug[], specs: string[], target: string): Promise<string[]> {
  const ledger = await migrateAndVerify(copy, specs, target);
  const migratedTests = ledger.filter(({ output }) => output);
  // One after the other, so that the times can be compared.
  const originalTime = requirePassing("Playwright", await runPlaywright(copy, specs), ledger);
  const migratedTime = requirePassing("Migrated", await runMigrated(copy, ledger), migratedTests);
  console.log(`${originalTime}. ${migratedTime}.\n`);

  printRow("Bug", "Kind", "Playwright tests that fail", "Caught", "Projected", "Browser-only", "Missed");
  printRow("---", "---", "--:", "--:", "--:", "--:", "--:");
  const problems: string[] = [];
  for (const bug of bugs) {
    const file = path.join(copy, bug.file);
    const sound = fs.readFileSync(file);
    fs.writeFileSync(file, withBug(bug));
    const [original, migrated] = await Promise.all([runPlaywright(copy, specs), runMigrated(copy, ledger)]);
    fs.writeFileSync(file, sound);

    const verdict = judge(bug.kind, ledger, original, migrated);
    const counts = [verdict.caught, verdict.projected, verdict.stays, verdict.missed].map(
      (names) => names.length,
    );
    printRow(`\`${bug.id}\``, bug.kind, original.failed.size, ...counts);
    problems.push(...problemsOf(bug.id, verdict));
  }
  return problems;
}

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      spec: { type: "string", multiple: true, default: ["e2e-tests"] },
      target: { type: "string", default: "auto" },
    },
  });
  // A bug that no longer fits the source fails every run, not only the long one.
  BUGS.forEach(withBug);
  const bugs = selectBugs(positionals, values.target);
  const copy = makeScratchCopy();
  process.on("exit", () => fs.rmSync(copy, { recursive: true, force: true }));
  process.on("SIGINT", () => process.exit(130));

  const problems = await detect(copy, bugs, values.spec, values.target);
  console.log(`\n${problems.join("\n") || `Detection is equal for ${bugs.length} bug(s).`}`);
  process.exitCode = problems.length > 0 ? 1 : 0;
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}
