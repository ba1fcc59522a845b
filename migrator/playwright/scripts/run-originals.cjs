// Runs source tests with the project's own Playwright, and is its reporter: it appends what happens to a
// file of JSON lines. migrator/playwright/original_runner.py writes the job and reads the lines.
const fs = require("node:fs");
const path = require("node:path");
const { stripVTControlCharacters } = require("node:util");
const { ownFrames } = require("./tracer.cjs");

/**
 * @typedef {object} Job
 * @property {string} root
 * @property {string} cli Playwright's own entry.
 * @property {string[]} args Too long for a command line.
 * @property {boolean} patient Whether the page may settle before each read of it.
 * @property {boolean} loopbackOnly
 * @property {string} traces A folder.
 * @property {string} events
 *
 * @typedef {import("@playwright/test/reporter").TestCase} TestCase
 * @typedef {import("@playwright/test/reporter").TestResult} TestResult
 * @typedef {import("@playwright/test/reporter").TestStep} TestStep
 * @typedef {import("@playwright/test/reporter").TestError} TestError
 */

/** @type {Job} */
const job = JSON.parse(fs.readFileSync(String(process.env.MIGRATE_JOB), "utf8"));

const NO_SERVER =
  /CONNECTION_REFUSED|ECONNREFUSED|Could not connect to|NAME_NOT_RESOLVED|UNKNOWN_HOST|refused to reach/;
// The run stops after this many attempts fail to start, if none has started.
const TRIES = 3;

/** @param {object} event */
const emit = (event) => fs.appendFileSync(job.events, `${JSON.stringify(event)}\n`);

/** @param {string} file */
const relative = (file) => path.relative(job.root, file).replaceAll(path.sep, "/");

/** @param {TestError} error */
function describe({ message, value, stack = "" }) {
  const places = ownFrames(stack, job.root).map(({ file, line }) => `at ${file}:${line}`);
  const text = stripVTControlCharacters(message ?? value ?? "")
    .trim()
    .split("\n")
    .slice(0, 20);
  return [...text, ...new Set([...places.slice(0, 2), ...places.slice(-1)])].join("\n");
}

/** @type {(step: TestStep) => boolean} */
const failsInFixture = (step) =>
  !!step.error && (step.category === "fixture" || step.steps.some(failsInFixture));

/** What kept a test from starting, as opposed to making it fail. @type {(result: TestResult, facts: any) => string} */
function startFailureOf(result, { opened, reached, launchFailed }) {
  if (launchFailed) return "browser";
  if (!reached && NO_SERVER.test(result.error?.message ?? "")) return "server";
  const [before] = result.steps;
  return !opened && before?.title === "Before Hooks" && failsInFixture(before) ? "fixture" : "";
}

class Reporter {
  rootDir = "";
  unable = 0;
  anyRan = false;
  anyOpened = false;
  log = "";

  /** The projects whose browser has not failed to start. */
  hopeful = new Set();

  /** @type {(config: import("@playwright/test/reporter").FullConfig, all: import("@playwright/test/reporter").Suite) => void} */
  onBegin(config, all) {
    this.hopeful = new Set(all.suites.map(({ title }) => title));
    this.rootDir = config.rootDir;
  }

  /** @type {(test: TestCase, result: TestResult) => void} */
  onTestEnd(test, result) {
    const file = path.join(job.traces, `${test.id}-${result.retry}`);
    const { trace, ...facts } = fs.existsSync(file)
      ? JSON.parse(fs.readFileSync(file, "utf8"))
      : { trace: {} };
    if (result.status === "interrupted") return;
    const isExpected = result.status === test.expectedStatus;
    const state =
      result.status === "skipped"
        ? isExpected
          ? "skipped"
          : "pending"
        : isExpected
          ? "passed"
          : "failed";
    const obstacle = state === "failed" ? startFailureOf(result, facts) : "";
    const hint = facts.cutOff
      ? `\nThe page could not reach ${facts.cutOff.join(", ")}; pass --allow-network to allow it.`
      : "";
    // If the tracer missed the assertions, as in an unsupported Playwright, the run proves nothing.
    const isTraced =
      trace.steps?.length || !result.steps.some((step) => step.category === "expect");
    const [, project, spec, ...titles] = test.titlePath();
    emit({
      type: "test",
      file: relative(fs.realpathSync(path.resolve(this.rootDir, spec))),
      obstacle,
      opened: !!facts.opened,
      final: isExpected || result.retry >= test.retries,
      run: {
        path: titles.filter(Boolean),
        project,
        state,
        seconds: result.duration / 1000,
        errors:
          state === "failed"
            ? [describe(result.error ?? { message: "The test passed, but is expected to fail." }) + hint]
            : [],
        trace: isTraced ? trace : null,
      },
    });
    this.anyOpened ||= !!facts.opened;
    this.anyRan ||= !obstacle && (state === "passed" || state === "failed");
    if (obstacle === "browser") this.hopeful.delete(project);
    const isHopeless =
      obstacle === "browser"
        ? !this.anyOpened && !this.hopeful.size
        : obstacle && !this.anyRan && ++this.unable === TRIES;
    if (isHopeless) this.stop();
  }

  /** As Ctrl-C does, this lets the global teardown run. */
  stop() {
    this.stop = () => {};
    process.emit("SIGINT");
  }

  /** @type {(chunk: string | Buffer, test?: TestCase) => void} */
  onStdErr(chunk, test) {
    if (!test) this.log = (this.log + chunk).slice(-1000);
  }

  /** @param {TestError} error */
  onError(error) {
    const log = /webServer/.test(error.message ?? "") ? stripVTControlCharacters(this.log) : "";
    emit({ type: "error", message: `${describe(error)}\n${log}`.trim() });
  }
}

module.exports = Reporter;

if (require.main === module) {
  process.argv = [process.argv[0], job.cli, ...job.args];
  require(job.cli);
}
