/** Runs first in each Node process of the team's command, and acts only in `playwright test`. */

import { existsSync } from "node:fs";
import path from "node:path";

import { useCodeCache } from "../base/code-cache";
import { emit, type Job, leaveJob, sharedJob, shareJob } from "./job";
import { interceptLoad } from "./module-hooks";
import { runnerPackage, startSpareWorker } from "./spare-worker";
import { afterNextSave, selectSpecs } from "./watch";

const CLI = /[\\/](@playwright[\\/]test|playwright|playwright-core)[\\/]cli\.js$/;
const REPORTER = path.join(__dirname, "reporter.cjs");

/** Why the emulator cannot be used in this run. */
function whyUnusable(job: Job): string | undefined {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    return `the emulator needs Node 20.19 or later, and this is ${process.versions.node}`;
  if (process.argv.some((word) => /^--ui\b/.test(word))) return "UI mode shows a browser";
  if (job.trial) return undefined;
  const other = process.env.PW_TEST_REPORTER;
  return other && other !== REPORTER ? "another tool has set PW_TEST_REPORTER" : undefined;
}

function mayEmulate(job: Job): boolean {
  const hasTests = job.engine === "emulator" || (job.engine === "auto" && !!job.proofs.length);
  return hasTests && !job.trial && !whyUnusable(job) && !process.argv.includes("--list");
}

function join(job: Job, cli: string): void {
  selectSpecs(job.saved ?? []);
  const reason = whyUnusable(job);
  if (reason) emit(job, { type: "unusable", message: reason });
  // If a verification run continued, it would run the suite with the team's own options.
  if (reason && job.trial) process.exit(1);
  if (reason) return;
  if (!job.trial) return void (process.env.PW_TEST_REPORTER = REPORTER);
  // `-x` would override our --max-failures.
  process.argv = process.argv.filter((word) => word !== "-x");
  const end = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
  const [, minor] = require(path.join(cli, "../package.json")).version.split(".");
  // Until 1.50 the flag takes no mode, and means "all". There, the tracer sets the mode.
  const keepSnapshots = Number(minor) >= 50 ? ["--update-snapshots=none"] : [];
  process.argv.splice(end, 0, ...job.trial.args, ...keepSnapshots, `--reporter=${REPORTER}`);
}

function start(jobFile: string): void {
  // For ES modules, some versions start again from another script, with the arguments that we gave them.
  shareJob(jobFile);
  let hasJoined = false;
  interceptLoad(
    (file) => !hasJoined && process.argv[2] === "test" && CLI.test(file),
    ({ filename }, run) => {
      hasJoined = true;
      const job = sharedJob();
      const folder = runnerPackage(filename);
      useCodeCache();
      if (folder && mayEmulate(job)) startSpareWorker(folder, leaveJob(job, { ...process.env }));
      const go = (): void => {
        join(sharedJob(), filename);
        run();
      };
      if (job.waitsFor) afterNextSave(folder, go);
      else go();
    },
  );
}

// A process that outlives the run finds no job.
const [, named = ""] = /--conditions=migrate-job:(\S+)/.exec(process.env.NODE_OPTIONS ?? "") ?? [];
if (existsSync(decodeURIComponent(named))) start(decodeURIComponent(named));
