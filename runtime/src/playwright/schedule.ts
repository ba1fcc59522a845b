/** Chooses each test's engine before it runs. */

import { realpathSync } from "node:fs";
import path from "node:path";

import type { FullConfig, FullProject, Suite, TestCase } from "@playwright/test/reporter";

import { Fingerprints } from "./fingerprint";
import type { Job, VerificationRun } from "./job";
import type { Facts, TestEnd } from "./protocol";
import { memoized } from "./spec-parser";

/** Why a test that is not on the emulator starts in the browser. */
export type Reason = "other-browser" | "not-proven" | "changed" | "serial-group";

export interface Entry {
  test: TestCase;
  project: FullProject;
  /** The file that Playwright loads, which need not be the one that declares the test. */
  spec: string;
  title: string;
  /** The tests of the outermost serial group, or this test alone. */
  group: Entry[];
  /** The tests under the outermost `afterAll`, which may assert on all of them. */
  scope: Entry[];
  /** The tests that may share a worker with this test. */
  peers: Entry[];
  /** Whether other projects depend on this test's project. */
  isSetUp: boolean;
  /** Whether the browser is a local Chromium. */
  isChromium: boolean;
  /** In a verification run: whether the test was asked for, and whether it runs. */
  isSelected: boolean;
  runs: boolean;
  isEmulated: boolean;
  reason?: Reason;
  /** The approximations that the test was proven with, if the lock chose its engine. */
  approximations?: string[];
  /** Of the latest attempt. */
  facts?: Facts;
  /** Whether the test's group fell back to the browser, and the test's own attempt if that was the cause. */
  hasFallenBack?: boolean;
  dropped?: TestEnd;
}

function lineage(suite: Suite | undefined): Suite[] {
  return suite ? [...lineage(suite.parent), suite] : [];
}

/** Nothing public tells a serial group. */
const modeOf = (suite: Suite): unknown => Reflect.get(suite, "_parallelMode");

const hasAfterAll = (suite: Suite): boolean =>
  Reflect.get(suite, "_hooks")?.some(({ type }: { type: string }) => type === "afterAll") ?? true;

const servantsOf = ({ dependencies, teardown }: FullProject): string[] =>
  [dependencies ?? [], teardown ?? []].flat();

export const isSkipped = ({ test }: Entry): boolean => test.expectedStatus === "skipped";

export const isWithin = (file: string, { paths }: VerificationRun): boolean =>
  paths.some((place) => file === place || file.startsWith(path.join(place, path.sep)));

function entriesOf(config: FullConfig, root: Suite): Entry[] {
  const [groupOf, scopeOf, peersOf] = [0, 1, 2].map(() => memoized((_key: unknown): Entry[] => []));
  const servants = new Set(root.suites.flatMap((suite) => servantsOf(suite.project()!)));
  return root.allTests().map((test) => {
    const suites = lineage(test.parent);
    const [, projectSuite, file, ...blocks] = suites;
    const project = projectSuite.project()!;
    const { browserName, defaultBrowserType = "chromium", connectOptions } = project.use;
    const entry: Entry = {
      test,
      project,
      spec: realpathSync(file.location?.file ?? path.resolve(config.rootDir, file.title)),
      title: [...blocks.map(({ title }) => title).filter(Boolean), test.title].join(" > "),
      group: groupOf(suites.find((suite) => modeOf(suite) === "serial") ?? test),
      scope: scopeOf(suites.find(hasAfterAll) ?? test),
      peers: peersOf(Reflect.get(test, "_workerHash") ?? project),
      isSetUp: servants.has(project.name),
      isChromium: (browserName ?? defaultBrowserType) === "chromium" && !connectOptions,
      isSelected: true,
      runs: true,
      isEmulated: false,
    };
    for (const list of [entry.group, entry.scope, entry.peers]) list.push(entry);
    return entry;
  });
}

/** Narrows a verification run to its tests, their serial groups, and the projects that they depend on. */
function select(entries: Entry[], trial: VerificationRun): void {
  const specs = [...new Set(entries.map(({ spec }) => spec))].filter((spec) =>
    isWithin(spec, trial),
  );
  const [part, parts] = trial.shard;
  const ours = new Set(specs.sort().filter((_, index) => index % parts === part - 1));
  const only = trial.only && new Set(trial.only);
  for (const entry of entries) {
    entry.isSelected = ours.has(entry.spec);
    const isAsked = !only || entry.group.some(({ test }) => only.has(test.id));
    entry.runs = entry.isSelected && entry.isChromium && isAsked;
    // A set-up that only serves the others runs where `exec` would run it.
    if (!entry.runs) entry.reason = "not-proven";
  }
  const needed = new Set(entries.flatMap(({ runs, project }) => (runs ? servantsOf(project) : [])));
  for (const name of needed) {
    for (const entry of entries.filter(({ project }) => project.name === name)) {
      entry.runs = true;
      for (const servant of servantsOf(entry.project)) needed.add(servant);
    }
  }
}

/** What keeps the whole run in browsers. */
function whyUnusable(config: FullConfig, root: Suite, job: Job): string | undefined {
  const given = (flag: RegExp): boolean => process.argv.some((word) => flag.test(word));
  const { PWDEBUG, PW_TEST_CONNECT_WS_ENDPOINT, PW_TEST_REUSE_CONTEXT, SELENIUM_REMOTE_URL } =
    process.env;
  if (!modeOf(root)) return `the emulator does not support Playwright ${config.version}`;
  if (/^(all|changed)$/.test(config.updateSnapshots)) return "snapshots are recorded in a browser";
  if (PW_TEST_CONNECT_WS_ENDPOINT || PW_TEST_REUSE_CONTEXT || SELENIUM_REMOTE_URL)
    return "the run uses a remote browser";
  const isWatched = (PWDEBUG && PWDEBUG !== "0") || given(/^--(headed|debug)\b/);
  return isWatched && job.engine === "auto" ? "--headed and --debug show a browser" : undefined;
}

export class Schedule {
  readonly entries: Map<string, Entry>;
  readonly fingerprints: Fingerprints;
  readonly unusable: string | undefined;
  private readonly job: Job;

  constructor(config: FullConfig, root: Suite, job: Job) {
    const entries = entriesOf(config, root);
    this.job = job;
    this.entries = new Map(entries.map((entry) => [entry.test.id, entry]));
    this.fingerprints = new Fingerprints(
      config.configFile ? path.dirname(config.configFile) : config.rootDir,
      config.projects.map(({ testDir }) => testDir),
    );
    this.unusable = whyUnusable(config, root, job);
    if (job.trial) select(entries, job.trial);
    if (!this.unusable && job.engine !== "browser") this.choose(entries);
  }

  get isVerifying(): boolean {
    return !!this.job.trial;
  }

  /** Whether a failure on the emulator is rerun in the browser. Under --verify only a set-up is: others need it. */
  fallsBack({ isSetUp }: Entry): boolean {
    return this.job.engine === "auto" || (this.isVerifying && isSetUp);
  }

  private choose(entries: Entry[]): void {
    const key = (...parts: (string | undefined)[]): string => parts.join("\0");
    const { engine, proofs } = this.job;
    const specs = new Set(proofs.map(({ spec }) => spec));
    const proven = new Map(
      proofs.map((each) => [key(each.spec, each.project, each.fingerprint), each]),
    );
    const titles = new Set(proofs.map((each) => key(each.spec, each.project, each.title)));
    const reasonOf = (entry: Entry): Reason | undefined => {
      const { spec, project, title } = entry;
      if (!entry.isChromium) return "other-browser";
      if (engine === "emulator") return undefined;
      if (specs.has(spec)) {
        const proof = proven.get(key(spec, project.name, this.fingerprints.of(entry)));
        entry.approximations = proof?.approximations;
        if (proof) return undefined;
      }
      return titles.has(key(spec, project.name, title)) ? "changed" : "not-proven";
    };
    for (const entry of entries) entry.reason ??= reasonOf(entry);
    for (const group of new Set(entries.map((entry) => entry.group))) {
      const isWhole = group.every((entry) => !entry.reason || isSkipped(entry));
      for (const entry of group.filter(({ reason }) => !reason)) {
        entry.isEmulated = isWhole && entry.runs;
        if (!isWhole) entry.reason = "serial-group";
      }
    }
  }
}
