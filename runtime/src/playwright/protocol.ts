/** The messages between Playwright's runner and a worker: the parts of Playwright's that we read, and ours. */

import path from "node:path";

import type { TestError, TestStatus } from "@playwright/test/reporter";

import type { Engine } from "./job";

// oxlint-disable-next-line typescript/no-explicit-any
export type Message = { method: string; params?: any };

export interface TestBegin {
  testId: string;
  /** Ours: whether the attempt may use the emulator, and whether it and the rest are left to a new worker. */
  mayEmulate?: boolean;
  isDeferred?: boolean;
}

export interface TestEnd {
  testId: string;
  duration: number;
  status: TestStatus;
  expectedStatus: TestStatus;
  errors: TestError[];
  annotations: { type: string; description?: string }[];
  timeout: number;
  hasNonRetriableError?: boolean;
  /** Ours. */
  facts?: Facts;
}

export const WORKER_ENTRY = /[\\/]lib[\\/](common[\\/]process|worker[\\/]workerProcessEntry)\.js$/;

export const EMULATOR_FLAGS = [
  "--experimental-vm-modules",
  "--disable-warning=ExperimentalWarning",
  `--require=${path.join(__dirname, "worker.cjs")}`,
];

/** The method of our messages, which Playwright's worker ignores. */
export const OURS = "migrate";

/** From the runner: once before a worker starts, and then before each group of tests. */
export interface Orders {
  /** For a spare worker: at its start, and then the variables that it would have been started with. */
  warmsUp?: boolean;
  variables?: Record<string, string | null>;
  /** Whether this worker's project has tests for the emulator. */
  emulates?: boolean;
  /** The ids of the group's tests for the emulator, and whether they are all that will run. */
  emulated?: string[];
  isWholeGroup?: boolean;
  /** Whether all the tests that this worker may be given are for the emulator. */
  isWholeWorker?: boolean;
  fallsBack?: boolean;
  /** By test, the approximations that it was proven with. A test without an entry may use any. */
  approximations?: Record<string, string[] | undefined>;
}

/** Sent by the worker regularly and on each change, since it may never reach the end of its test. */
export interface Heartbeat {
  /** The running test's time limit. */
  timeout: number;
  hasOpenContexts: boolean;
  hasWritten: boolean;
}

/** What the worker knows at the end of an attempt. */
export interface Facts {
  engine: Engine;
  /** What the test needed and the emulator lacks. */
  lacks?: string;
  /** The approximations that the pages used, and the first that the test was not proven with. */
  approximations?: string[];
  newApproximation?: string;
  /** This was the worker's first attempt on the emulator, whose code was not warm yet. */
  isCold?: boolean;
  /** The attempt failed only because of `newApproximation`. */
  wasInterrupted?: boolean;
  /** The test skipped itself, which only the browser may decide. */
  wasSkipped?: boolean;
  /** An `afterAll` hook failed, which may be about any test before it. */
  hasFailedAfterAll?: boolean;
  /** The errors of the worker's fixtures, which Playwright tears down after a failure. */
  teardownErrors?: TestError[];
  /** The id of the earlier test that left open a page that this test used. */
  lender?: string;
  /** Why a test that was meant for the emulator ran in a browser. */
  bypass?: "other-browser" | "own-browser" | "unusable";
}

/** Playwright's events and calls travel in an envelope. */
export function wrapped(method: string, params: object): Message {
  return { method: "__dispatch__", params: { method, params } };
}

export function unwrapped(message: Message): Message {
  return message?.method === "__dispatch__" ? message.params : { method: "" };
}

export const engineAnnotation = (engine: Engine): { type: string; description: Engine } => ({
  type: "engine",
  description: engine,
});
