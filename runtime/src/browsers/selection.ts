/** Which specs and tests a Playwright project selects, and which spec a migrated file stands for. */

import fs from "node:fs";
import path from "node:path";
import { runInNewContext } from "node:vm";

import type { PlaywrightTestConfig } from "@playwright/test";
import { minimatch } from "minimatch";

export type Project = NonNullable<PlaywrightTestConfig["projects"]>[number];
/** A regular expression in a form that JSON keeps. */
type Expression = Pick<RegExp, "source" | "flags">;
type Pattern = string | Expression;

export interface Selection {
  testDir: string;
  testMatch: Pattern[];
  testIgnore: Pattern[];
  grep: Expression[];
  grepInvert: Expression[];
}

const MIGRATED_FROM = /^\s*migratedFrom\(\s*((["'])(?:\\.|(?!\2).)*\2)/m;
const TEST_MATCH = "**/*.@(spec|test).?(c|m)[jt]s?(x)";

/** Absolute, and gone after `prune`. A file that a team wrote itself has none. */
export function specOf(file: string, root: string): string | undefined {
  const literal = MIGRATED_FROM.exec(fs.readFileSync(file, "utf8"))?.[1];
  return literal && path.resolve(root, runInNewContext(literal));
}

/** The names of the projects that are another's set-up or teardown. */
export function serving(projects: Pick<Project, "dependencies" | "teardown">[]): Set<string> {
  return new Set(projects.flatMap((each) => [each.dependencies ?? [], each.teardown ?? []].flat()));
}

/** `folder` is where the config's paths start. */
export function selectionOf(
  config: PlaywrightTestConfig,
  project: Project,
  folder: string,
): Selection {
  const plain = ({ source, flags }: Expression): Expression => ({ source, flags });
  const patterns = (given: Pattern | Pattern[] = []): Pattern[] =>
    [given].flat().map((each) => (typeof each === "string" ? each : plain(each)));
  return {
    testDir: path.resolve(folder, project.testDir ?? config.testDir ?? "."),
    testMatch: patterns(project.testMatch ?? config.testMatch ?? TEST_MATCH),
    testIgnore: patterns(project.testIgnore ?? config.testIgnore),
    grep: [project.grep ?? config.grep ?? /(?:)/].flat().map(plain),
    grepInvert: [project.grepInvert ?? config.grepInvert ?? []].flat().map(plain),
  };
}

const finds = ({ source, flags }: Expression, text: string): boolean =>
  new RegExp(source, flags).test(text);

function matches(patterns: Pattern[], file: string): boolean {
  const slashed = file.replaceAll(path.sep, "/");
  return patterns.some((pattern) => {
    if (typeof pattern !== "string") return finds(pattern, file) || finds(pattern, slashed);
    const glob = pattern.startsWith("**/") ? pattern : `**/${pattern}`;
    return minimatch(slashed, glob, { nocase: true, dot: true });
  });
}

export function hasSpec({ testDir, testMatch, testIgnore }: Selection, spec: string): boolean {
  const isInside = path.relative(testDir, spec).split(path.sep)[0] !== "..";
  return isInside && matches(testMatch, spec) && !matches(testIgnore, spec);
}

export function filtersTests({ grep, grepInvert }: Selection): boolean {
  return grepInvert.length > 0 || !grep.some(({ source }) => source === "(?:)");
}

/** `title` is the project's name, the file, and the titles with their tags. */
export function greps({ grep, grepInvert }: Selection, title: string): boolean {
  return grep.some((each) => finds(each, title)) && !grepInvert.some((each) => finds(each, title));
}
