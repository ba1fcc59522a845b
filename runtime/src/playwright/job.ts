/** What `migrate` asks of a Playwright run, and what the run reports. migrator/web/command.py is the other end. */

import { appendFileSync, readFileSync } from "node:fs";

export type Engine = "emulator" | "browser";

/** A line of migrate.lock. Its spec is an absolute path. */
export interface Proof {
  spec: string;
  title: string;
  project: string;
  fingerprint: string;
  approximations: string[];
}

/** The part of the suite that `migrate PATH...` lists or verifies. */
export interface VerificationRun {
  /** Absolute files and folders. */
  paths: string[];
  shard: [part: number, parts: number];
  /** The ids of the tests to run, if not all of them. */
  only: string[] | null;
  /** Added to Playwright's arguments. */
  args: string[];
  /** The script that traces a worker's tests. Empty for a listing. */
  tracer: string;
}

export interface Job {
  /** This job's file. */
  file: string;
  /** A file of JSON lines. */
  events: string;
  /** The entry of NODE_OPTIONS that loads the job. */
  nodeOption: string;
  /** The folder that the tracer writes to. */
  traces: string;
  engine: Engine | "auto";
  proofs: Proof[];
  trial?: VerificationRun;
  /** Under `--watch`: the pid of `migrate`. The run starts early, and waits until this field is removed. */
  waitsFor?: number;
  /** Under `--watch`: the specs that were saved, if nothing else was. */
  saved?: string[];
}

const JOB = Symbol.for("migrate.job");

/** The preload and the reporter are separate scripts of one process. */
export function shareJob(file: string): void {
  Reflect.set(globalThis, JOB, file);
}

export function sharedJob(): Job {
  const file: string = Reflect.get(globalThis, JOB);
  return { ...JSON.parse(readFileSync(file, "utf8")), file };
}

/** Neither the app's servers nor a Playwright that a test starts are part of this run. */
export function leaveJob({ nodeOption }: Job, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  env.NODE_OPTIONS = env.NODE_OPTIONS?.replace(nodeOption, "").trim() ?? "";
  delete env.PW_TEST_REPORTER;
  return env;
}

export function emit({ events }: Job, event: { type: string } & Record<string, unknown>): void {
  appendFileSync(events, `${JSON.stringify(event)}\n`);
}
