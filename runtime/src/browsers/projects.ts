/** Which of a Playwright config's projects runs which migrated file. */

import path from "node:path";

import type { PlaywrightTestConfig } from "@playwright/test";
import { minimatch } from "minimatch";

type Project = NonNullable<PlaywrightTestConfig["projects"]>[number];

export interface MigratedFile {
  name: string;
  /** Absolute, and gone after `prune`. A file that a team wrote itself has none. */
  spec?: string;
}

interface Projects {
  projects: Project[];
  /** The `testDir` in which that project had the spec. */
  testDirOf(project: string, spec: string): string | undefined;
}

const TEST_MATCH = "**/*.@(spec|test).?(c|m)[jt]s?(x)";
const SNAPSHOT_PATH =
  "{snapshotDir}/{testFileDir}/{testFileName}-snapshots/{arg}{-projectName}{-snapshotSuffix}{ext}";

/** As Playwright applies `testMatch` and `testIgnore`. */
function matches(patterns: Project["testMatch"], file: string): boolean {
  const slashed = file.replaceAll(path.sep, "/");
  return [patterns ?? []].flat().some((pattern) => {
    if (typeof pattern !== "string")
      return file.search(pattern) >= 0 || slashed.search(pattern) >= 0;
    const glob = pattern.startsWith("**/") ? pattern : `**/${pattern}`;
    return minimatch(slashed, glob, { nocase: true, dot: true });
  });
}

export function projectsFor(
  config: PlaywrightTestConfig & { testDir: string },
  folder: string,
  files: MigratedFile[],
  root: string,
): Projects {
  const listed: Project[] = config.projects ?? [{}];
  const needed = new Set(
    listed.flatMap((each) => [each.dependencies ?? [], each.teardown ?? []].flat()),
  );
  const all = listed.map((project) => {
    const name = project.name ?? config.name ?? "";
    const testDir = path.resolve(root, project.testDir ?? config.testDir);
    const has = (spec: string): boolean =>
      path.relative(testDir, spec).split(path.sep)[0] !== ".." &&
      matches(project.testMatch ?? config.testMatch ?? TEST_MATCH, spec) &&
      !matches(project.testIgnore ?? config.testIgnore, spec);
    const own = files.filter(({ spec }) => (spec ? has(spec) : !needed.has(name)));
    return { project, name, testDir, has, own };
  });

  // Others may need all that a project does, so its specs run too: beside its migrated files, if it has any.
  const split = new Set(
    all.filter(({ name, own }) => needed.has(name) && own.length).map(({ name }) => name),
  );
  const ofSpecs = (name: string): string => (split.has(name) ? `${name} (specs)` : name);
  const projects = all.flatMap(({ project: given, name, testDir, own }): Project[] => {
    const project = {
      ...given,
      dependencies: given.dependencies?.flatMap((each) => [...new Set([each, ofSpecs(each)])]),
      teardown: given.teardown && ofSpecs(given.teardown),
    };
    if (needed.has(name) && !split.has(name)) return [project];
    const migrated = {
      ...project,
      testDir: folder,
      testMatch: own.map((file) => new RegExp(`[\\\\/]${file.name.replace(/\W/g, "\\$&")}$`)),
      testIgnore: [],
      snapshotDir: project.snapshotDir ?? config.snapshotDir ?? testDir,
    };
    if (!split.has(name)) return [migrated];
    const template = project.snapshotPathTemplate ?? config.snapshotPathTemplate ?? SNAPSHOT_PATH;
    const inPath = name.replace(/[^\w\u0080-\uffff-]+/g, "-");
    const snapshotPathTemplate = template.replace(/\{(.?)projectName\}/g, `$1${inPath}`);
    return [migrated, { ...project, name: ofSpecs(name), snapshotPathTemplate }];
  });
  return {
    projects,
    testDirOf: (name, spec) => all.find((each) => each.name === name && each.has(spec))?.testDir,
  };
}
