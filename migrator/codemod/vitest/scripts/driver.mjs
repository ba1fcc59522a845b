// Runs one batch of test files with the project's own vitest, and appends what happens to a file of
// JSON lines. migrator/codemod/vitest/runner.py writes the job and reads the lines.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";

import { isLeftOut } from "./skip-tests.cjs";
import { ownFrames } from "../../../playwright/scripts/tracer.cjs";

/**
 * @typedef {object} Job
 * @property {string} root
 * @property {string[]} files Relative to the root.
 * @property {[file: string, titles: string[]][]} skip The tests to leave out.
 * @property {boolean} record Whether snapshots are written.
 * @property {Record<string, string>} snapshots The scratch snapshot file of each test file.
 * @property {string[]} foreign Folders of generated support code.
 * @property {string} events
 *
 * @typedef {import("vitest/node").TestModule} TestModule
 * @typedef {import("vitest/node").TestCase} TestCase
 * @typedef {import("vitest/node").TestSuite} TestSuite
 */

// A stray rejection can arrive just after its file's last test, so a file's result waits this long.
const REPORT_DELAY_MS = 750;
const HERE = path.dirname(fileURLToPath(import.meta.url));

/** @type {Job} */
const job = JSON.parse(readFileSync(process.env.MIGRATE_JOB ?? "", "utf8"));

/** @param {object} event */
const emit = (event) => appendFileSync(job.events, `${JSON.stringify(event)}\n`);

/** @param {string} file */
const relative = (file) => path.relative(job.root, file).replaceAll(path.sep, "/");

/** @param {any} error */
function describe(error) {
  const headline = error?.message ? `${error.name ?? "Error"}: ${error.message}` : String(error);
  const cause = error?.cause?.message && `Caused by: ${error.cause.message}`;
  // Only vitest 4 parses the stack for us.
  const frames = ownFrames(error?.stacks ?? String(error?.stack), job.root, [HERE, ...job.foreign]);
  const places = frames.map(({ file, line }) => `${file}:${line}`);
  // The outermost frame is the test's own line. It comes first, since reports cut a long message short.
  const own = places.at(-1);
  const inner = [...new Set(places)].filter((place) => place !== own).slice(0, 3);
  const parts = [own ? `${own}: ${headline}` : headline, error?.diff, ...inner.map((place) => `at ${place}`), cause];
  return stripVTControlCharacters(parts.filter(Boolean).join("\n"));
}

/** @param {TestCase} test */
function outcome(test) {
  /** @type {TestSuite[]} */
  const suites = [];
  for (let parent = test.parent; parent.type === "suite"; parent = parent.parent) suites.unshift(parent);
  const result = test.result();
  const diagnostic = test.diagnostic();
  const titles = [...suites.map((suite) => suite.name), test.name];
  return {
    path: titles,
    // vitest is not told when its worker skips a test.
    state: isLeftOut(test.module.moduleId, titles) ? "skipped" : result.state,
    seconds: (diagnostic?.duration ?? 0) / 1000,
    retried: Boolean(diagnostic?.retryCount),
    errors: (result.errors ?? []).map(describe),
    hook_errors: suites.flatMap((suite) => suite.errors()).map(describe),
    baselines: /** @type {{baselines?: unknown[]}} */ (test.meta()).baselines ?? [],
    refused: /** @type {{refused?: unknown[]}} */ (test.meta()).refused ?? [],
    trace: /** @type {{trace?: unknown}} */ (test.meta()).trace,
  };
}

/** Reports each file shortly after it ends, and every unhandled error as soon as vitest knows of it. */
class Reporter {
  /** @type {Map<TestModule, NodeJS.Timeout>} */
  delayed = new Map();
  /** @type {Map<string, string>} */
  snapshotPaths = new Map();
  /** @type {() => unknown[]} */
  unhandledErrors = () => [];
  reportedErrors = new Set();

  /** @param {TestModule} module */
  onTestModuleQueued(module) {
    emit({ type: "started", file: relative(module.moduleId) });
  }

  /** @param {TestModule} module */
  onTestModuleCollected(module) {
    // vitest 3 reports no end for a file that fails to load.
    if (module.errors().length) this.onTestModuleEnd(module);
  }

  /** @param {TestCase} test */
  onTestCaseResult(test) {
    emit({ type: "started", file: relative(test.module.moduleId) });
  }

  /** @param {TestModule} module */
  onTestModuleEnd(module) {
    clearTimeout(this.delayed.get(module));
    emit({ type: "ended", file: relative(module.moduleId) });
    this.delayed.set(module, setTimeout(() => this.report(module), REPORT_DELAY_MS));
  }

  /** @param {TestModule} module */
  report(module) {
    clearTimeout(this.delayed.get(module));
    this.delayed.delete(module);
    this.reportErrors();
    const file = relative(module.moduleId);
    const tests = [...module.children.allTests()].map(outcome);
    const errors = module.errors().map(describe);
    emit({ type: "finished", file, run: { tests, errors, snapshot_path: this.snapshotPaths.get(file) } });
  }

  reportErrors() {
    for (const error of this.unhandledErrors()) {
      if (this.reportedErrors.has(error)) continue;
      this.reportedErrors.add(error);
      const { VITEST_TEST_PATH: source, VITEST_TEST_NAME: test } = /** @type {Record<string, string>} */ (error ?? {});
      const message = `${test ? `while ${JSON.stringify(test)} ran: ` : ""}${describe(error)}`;
      emit({ type: "unhandled", file: source ? relative(source) : "", message });
    }
  }

  flush() {
    for (const module of this.delayed.keys()) this.report(module);
    this.reportErrors();
  }
}

/** @returns {Promise<typeof import("vitest/node")>} */
function importVitest() {
  const manifest = createRequire(path.join(job.root, "package.json")).resolve("vitest/package.json");
  const entry = JSON.parse(readFileSync(manifest, "utf8")).exports["./node"].default;
  return import(pathToFileURL(path.resolve(path.dirname(manifest), entry)).href);
}

/** Written inside the project, because Vite serves no other file to a test in a DOM environment. */
function writeSetUpFile() {
  const file = path.join(job.root, ".migrate/verify/trace.mjs");
  const text = `import { createRequire } from "node:module";
import * as vitest from "vitest";
const tracer = ${JSON.stringify(path.join(HERE, "trace-vitest.cjs"))};
const require = createRequire(tracer);
require(tracer)(vitest, globalThis);
require("./skip-tests.cjs").switchOff(vitest);
`;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

async function main() {
  const { createVitest, parseCLI } = await importVitest();
  const reporter = new Reporter();
  const { options } = parseCLI(["vitest", "run", "--retry=0", "--bail=0", "--coverage.enabled=false"]);
  const vitest = await createVitest("test", { ...options, watch: false, cache: false, reporters: [reporter] });
  reporter.unhandledErrors = () => vitest.state.getUnhandledErrors();

  const tracing = writeSetUpFile();
  for (const { config } of vitest.projects) config.setupFiles.unshift(tracing);

  // Set here, since vitest 3 has no option for either mode: it decides by whether it runs in CI.
  vitest.config.snapshotOptions.updateSnapshot = job.record ? "new" : "none";

  const found = await vitest.globTestSpecifications();
  const specifications = job.files.flatMap((file) => {
    // Of several projects that include a file, the first runs it.
    const specification = found.find(({ moduleId }) => relative(moduleId) === file);
    if (!specification) {
      emit({ type: "excluded", file });
      return [];
    }
    const context = { config: specification.project.serializedConfig };
    reporter.snapshotPaths.set(file, relative(vitest.snapshot.resolvePath(specification.moduleId, context)));
    return [specification];
  });
  vitest.snapshot.resolvePath = (file) => job.snapshots[relative(file)] ?? "";

  if (specifications.length) await vitest.runTestSpecifications(specifications);
  reporter.flush();
  emit({ type: "done" });
  await vitest.close();
}

// What the vitest command sets before it loads a config.
process.env.TEST = process.env.VITEST = "true";
process.env.NODE_ENV ??= "test";

main().then(
  () => process.exit(0),
  (error) => {
    emit({ type: "broken", message: describe(error) });
    process.exit(1);
  },
);
