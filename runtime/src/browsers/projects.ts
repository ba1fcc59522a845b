/** Which of a Playwright config's projects runs which migrated file. */

import path from "node:path";

import type { PlaywrightTestConfig } from "@playwright/test";

import { hasSpec, type Project, selectionOf, serving } from "./selection";

export interface MigratedFile {
  name: string;
  spec?: string;
}

interface Projects {
  projects: Project[];
  /** The `testDir` in which that project had the spec. */
  testDirOf(project: string, spec: string): string | undefined;
}

const SNAPSHOT_PATH =
  "{snapshotDir}/{testFileDir}/{testFileName}-snapshots/{arg}{-projectName}{-snapshotSuffix}{ext}";

const escaped = (text: string): string => text.replace(/\W/g, "\\$&");

/** `grep` searches the file's name too, so a pattern that names a spec must take in its migrated file. */
function forMigrated(given: Project["grep"], files: MigratedFile[], testDir: string): Project["grep"] {
  const patterns = [given ?? []].flat();
  const named = files.filter(({ name, spec }) =>
    patterns.some((each) => spec && path.relative(testDir, spec).search(each) >= 0 && name.search(each) < 0),
  );
  return given && [...patterns, ...named.map(({ name }) => new RegExp(`(^|[ \\\\/])${escaped(name)} `))];
}

export function projectsFor(
  config: PlaywrightTestConfig & { testDir: string },
  folder: string,
  files: MigratedFile[],
  root: string,
): Projects {
  const listed: Project[] = config.projects ?? [{}];
  const needed = serving(listed);
  const all = listed.map((project) => {
    const name = project.name ?? config.name ?? "";
    const selection = selectionOf(config, project, root);
    const has = (spec: string): boolean => hasSpec(selection, spec);
    const own = files.filter(({ spec }) => (spec ? has(spec) : !needed.has(name)));
    return { project, name, testDir: selection.testDir, has, own };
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
      testMatch: own.map((file) => new RegExp(`[\\\\/]${escaped(file.name)}$`)),
      grep: forMigrated(project.grep ?? config.grep, own, config.testDir),
      grepInvert: forMigrated(project.grepInvert ?? config.grepInvert, own, config.testDir),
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
