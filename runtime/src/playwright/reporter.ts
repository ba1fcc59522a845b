/** Our part of Playwright's main process. As a reporter it sees the suite before any worker starts. */

import childProcess, { type ChildProcess, type ForkOptions } from "node:child_process";

import type { FullConfig, Suite, TestCase, TestError, TestResult } from "@playwright/test/reporter";

import { emit, leaveJob, sharedJob } from "./job";
import { EMULATOR_FLAGS, engineAnnotation, WORKER_ENTRY } from "./protocol";
import { type Entry, Schedule } from "./schedule";
import { discardSpareWorker, hasPreloads, takeSpareWorker } from "./spare-worker";
import { attemptEvent, describeError, listing } from "./verification-events";
import { WorkerLink } from "./worker-link";

export default class Reporter {
  private readonly job = sharedJob();
  private schedule: Schedule | undefined;
  private hasWorkers = false;
  private readonly finished = new Set<Entry>();

  constructor() {
    const { env } = process;
    leaveJob(this.job, env);
    const { trial, file } = this.job;
    if (trial?.tracer) {
      env.MIGRATE_JOB = file;
      require(trial.tracer);
    }
    // The results are in our events. A script that runs Playwright twice must get to its second run.
    if (trial) process.on("exit", () => void (process.exitCode = 0));
    emit(this.job, { type: "started" });
  }

  printsToStdio(): boolean {
    return false;
  }

  onBegin(config: FullConfig, root: Suite): void {
    try {
      this.join(config, root);
    } catch (error) {
      // The error of a reporter would fail the run.
      const message = `the emulator does not support Playwright ${config.version} (${String(error)})`;
      emit(this.job, { type: "unusable", message });
    }
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    const entry = this.schedule?.entries.get(test.id);
    if (!entry?.runs) return;
    // No worker sees a file whose tests are all skipped.
    for (const { annotations } of [test, result]) {
      if (annotations && !annotations.some(({ type }) => type === "engine"))
        annotations.push(engineAnnotation("browser"));
    }
    if (!this.job.trial) return void this.finished.add(entry);
    if (result.status === "interrupted") return;
    const attempt = attemptEvent(this.job, entry, result);
    emit(this.job, attempt);
    // Each of the project's other tests would start a worker, only to fail in the same way.
    if (attempt.launch_failed)
      for (const each of this.schedule!.entries.values())
        if (each.project === entry.project && !each.isSetUp) leaveOut(each);
  }

  onError(error: TestError): void {
    if (this.job.trial) emit(this.job, { type: "error", ...describeError(error) });
  }

  onEnd(): void {
    for (const entry of this.finished) {
      const { test, spec, title, project } = entry;
      if (test.results.at(-1)?.status === "skipped" && !entry.hasFallenBack) continue;
      const { engine = "browser", bypass } = entry.facts ?? {};
      const { dropped: fallback } = entry;
      const why = entry.hasFallenBack
        ? "fell-back"
        : (entry.reason ?? bypass ?? (entry.isEmulated ? "unusable" : ""));
      const [error] = fallback?.errors ?? [];
      // Without its message, which may contain secrets: `exec` does not watch a run for them.
      const failedAt = error && describeError(error).places;
      const place = { spec, title, line: test.location.line, project: project.name };
      const { lacks, newApproximation: approximation } = fallback?.facts ?? {};
      emit(this.job, { type: "ran", ...place, engine, why, lacks, approximation, failedAt });
    }
    const hasRun = [...this.finished].some(({ test }) => test.outcome() !== "skipped");
    if (hasRun && !this.hasWorkers)
      emit(this.job, {
        type: "unusable",
        message: "this Playwright starts workers in an unsupported way",
      });
  }

  private join(config: FullConfig, root: Suite): void {
    const { job } = this;
    const schedule = (this.schedule = new Schedule(config, root, job));
    const entries = [...schedule.entries.values()];
    if (job.trial) emit(job, listing(config, schedule, job.trial, job.proofs));
    if (schedule.unusable) emit(job, { type: "unusable", message: schedule.unusable });
    const emulates = entries.some(({ isEmulated }) => isEmulated);
    if (!emulates || (config.globalSetup && hasPreloads())) discardSpareWorker();
    entries.filter(({ runs }) => !runs).forEach(leaveOut);
    // A second try on the emulator would prove nothing.
    if (job.trial && emulates) for (const { test } of entries) withoutRetries(test);
    const tracing = job.trial?.tracer ? [`--require=${job.trial.tracer}`] : [];
    this.linkWorkers(schedule, [...tracing, ...(emulates ? EMULATOR_FLAGS : [])]);
  }

  private linkWorkers(schedule: Schedule, flags: string[]): void {
    const { fork } = childProcess;
    const linked = (entry: string, options: ForkOptions, ...rest: unknown[]): ChildProcess => {
      if (!WORKER_ENTRY.test(String(entry)) || Array.isArray(options))
        return Reflect.apply(fork, undefined, [entry, options, ...rest]);
      const execArgv = [...(options.execArgv ?? process.execArgv), ...flags];
      const child =
        takeSpareWorker(entry, { ...options, execArgv }) ?? fork(entry, { ...options, execArgv });
      this.hasWorkers = true;
      new WorkerLink(child, schedule, (tests, error) => {
        const ids = tests.map(({ test }) => test.id);
        if (this.job.trial) emit(this.job, { type: "teardown", ids, error: describeError(error) });
      });
      return child;
    };
    Reflect.set(childProcess, "fork", linked);
  }
}

/** The runner starts no worker for a file whose tests are all skipped. */
function leaveOut(entry: Entry): void {
  entry.runs = false;
  entry.test.expectedStatus = "skipped";
}

/** Newer versions work a test's retries out again after each failure. */
function withoutRetries(test: TestCase): void {
  Object.defineProperty(test, "retries", { get: () => 0, set() {} });
}
