/** The worker's side of one attempt at a test: its engine, and what the runner has to know of it. */

import { subscribe } from "node:diagnostics_channel";

import type { TestInfo } from "@playwright/test";

import type { Context } from "../api/context/context";
import { asError, UnsupportedError, unsupported } from "../base/errors";
import { type Run, setRun } from "../base/current-run";
import { isWrite } from "../network/messages";
import { isHotReload, socketMessages } from "../network/servers";
import { Approximations } from "./approximations";
import { dropsResult } from "./unused-results";
import { mayBeInWorkerFixture } from "./fixture-scope";
import {
  engineAnnotation,
  type Facts,
  type Heartbeat,
  type Message,
  type Orders,
  OURS,
  unwrapped,
} from "./protocol";

const HEARTBEAT_MS = 500;

export const orders: Orders = {};
/** The contexts that are open on the emulator. */
export const openContexts = new Set<Context>();
/** The test that opened each context. A context without an entry is from `beforeAll` or a worker's fixture. */
const openers = new WeakMap<Context, string>();
/** Set in each worker once Playwright's `test` is loaded with our fixtures. */
export const playwright: { info?: () => TestInfo } = {};

const send = process.send!.bind(process) as (message: Message, ...rest: unknown[]) => boolean;

let isWarm = false;

export class Attempt {
  /** Whether the test's own pages open on the emulator. */
  isEmulated: boolean;
  /** False in `beforeAll`, and in the fixtures that come before it, whose pages other tests may get. */
  isInTest = false;
  hasUsedEmulator = false;
  hasUsedBrowser = false;
  readonly contexts = new Set(openContexts);
  readonly facts: Partial<Facts> = {};
  readonly run: Run;
  private info: TestInfo | undefined;
  private hasWritten = false;
  private readonly approximations: Approximations;
  private readonly testId: string;
  /** How many errors the test had after its own fixtures, and then after each `afterAll`. */
  private errorCounts: number[] | undefined;
  private afterAllStep: string | undefined;
  private restoreConfig = (): void => {};

  constructor(testId: string) {
    this.testId = testId;
    this.info = playwright.info?.();
    this.isEmulated = !!orders.emulated?.includes(testId);
    if (this.isEmulated && !this.info) this.bypass("unusable");
    const info = { recordError: (error: unknown) => this.fail(error) } as Run["info"];
    // Playwright's fixtures close the pages, and a page may outlive its test.
    this.run = { info, isSuiteHook: true, ended: false, waits: new Set(), firstAttempts: 0 };
    this.approximations = new Approximations(this.info?.titlePath[0] ?? "", openContexts);
    this.run.approximated = (name) => this.approximated(name);
    this.run.dropsResult = dropsResult;
    setRun(this.run);
    this.info?.annotations.push(engineAnnotation(this.isEmulated ? "emulator" : "browser"));
    this.reportNewTimeouts();
    if (this.isEmulated && orders.fallsBack) this.keepSnapshots();
  }

  bypass(reason: Facts["bypass"]): void {
    if (this.isEmulated) this.facts.bypass = reason;
    this.isEmulated = false;
  }

  /** Whether this test is meant for the browser, but would be handed a page on the emulator. */
  get needsNewWorker(): boolean {
    const runs = this.info?.expectedStatus !== "skipped";
    return runs && !this.isEmulated && [...openContexts].some((each) => !openers.has(each));
  }

  get hasFailed(): boolean {
    return !!this.info?.errors.length;
  }

  /** Playwright then only cleans up after the earlier tests. */
  skip(): void {
    if (this.info) this.info.expectedStatus = "skipped";
  }

  /** Early versions run `afterAll` before the test's fixtures end, so only the step shows a failure. */
  noteStep({ stepId, title, error }: { stepId: string; title?: string; error?: object }): void {
    if (title === "afterAll hook") this.afterAllStep = stepId;
    if (error && stepId === this.afterAllStep && this.hasUsedEmulator)
      this.facts.hasFailedAfterAll = true;
  }

  /** The test's own fixtures are being torn down. */
  leaveTest(): void {
    this.isInTest = false;
    this.errorCounts = [];
  }

  /** The test itself, or a `beforeAll` or `afterAll` around it, is over. */
  leaveHook(): void {
    this.refuseNewApproximation();
    this.refuseOtherVerdicts();
    // Early versions keep only a test's first error, and this attempt's may be dropped.
    if (this.hasUsedEmulator && this.info) Reflect.set(this.info, "_hasHardError", false);
    this.errorCounts?.push(this.info?.errors.length ?? 0);
  }

  opened(context: Context, isShared: boolean): void {
    openContexts.add(context);
    this.contexts.add(context);
    if (isShared) this.approximations.share(context, mayBeInWorkerFixture());
    else openers.set(context, this.testId);
    this.sendHeartbeat();
  }

  usesEmulator(context: Context): void {
    const opener = openers.get(context);
    if (opener && opener !== this.testId && !this.run.ended) this.facts.lender = opener;
    this.hasUsedEmulator = true;
    if (!this.isEmulated) unsupported("A page that an earlier test has left open");
    // Stop early, to leave less behind. A test that has written to a server continues, so that it can clean up.
    const error = !this.hasWritten && this.refuseNewApproximation();
    if (error) throw error;
  }

  private approximated(name: string): void {
    if (this.run.ended) return;
    this.approximations.add(name);
    if (orders.approximations?.[this.testId]?.includes(name) === false)
      this.facts.newApproximation ??= name;
  }

  /** Fails the attempt, once, if its page has used an approximation that it was not proven with. */
  private refuseNewApproximation(): Error | undefined {
    const { facts, info } = this;
    if (!facts.newApproximation || facts.wasInterrupted !== undefined) return undefined;
    facts.wasInterrupted = !info?.errors.length;
    const error = new UnsupportedError(`The unproven approximation "${facts.newApproximation}"`);
    this.fail(error);
    return error;
  }

  wrote(): void {
    if (this.hasWritten) return;
    this.hasWritten = true;
    this.sendHeartbeat();
  }

  sendHeartbeat(): void {
    const { hasWritten, info } = this;
    const params: Heartbeat = {
      timeout: info?.timeout ?? 0,
      hasOpenContexts: !!openContexts.size,
      hasWritten,
    };
    if (process.connected) send({ method: OURS, params });
  }

  /** Fails the test without stopping it, as a soft assertion does. */
  fail(thrown: unknown): void {
    const { info } = this;
    if (!info || this.run.ended) return;
    const { name, message, stack } = asError(thrown);
    if (thrown instanceof UnsupportedError) {
      // An unsupported feature is never the failure that `test.fail` expects.
      info.expectedStatus = "passed";
      if (this.facts.lacks) return;
      this.facts.lacks = thrown.feature;
      this.hasUsedEmulator = true;
    }
    info.errors.push({ message: `${name}: ${message}`, stack });
    if (info.status === "passed" || info.status === "skipped") info.status = "failed";
  }

  /** The test was proven by passing. Only the browser may decide that it skips, or fails as expected. */
  private refuseOtherVerdicts(): void {
    const { info } = this;
    if (!info || !this.hasUsedEmulator || info.expectedStatus === "passed") return;
    if (!orders.fallsBack && !this.facts.lacks) return;
    this.facts.wasSkipped = info.expectedStatus === "skipped";
    this.fail(new UnsupportedError(this.facts.wasSkipped ? "test.skip()" : "test.fail()"));
  }

  end(): Facts {
    this.restoreConfig();
    this.noteLateErrors();
    this.run.ended = true;
    if (this.hasUsedBrowser && !this.hasUsedEmulator) this.bypass("own-browser");
    const isCold = this.hasUsedEmulator && !isWarm;
    isWarm ||= isCold;
    return {
      ...this.facts,
      isCold,
      approximations: this.approximations.all(),
      engine: this.isEmulated || this.hasUsedEmulator ? "emulator" : "browser",
    };
  }

  private noteLateErrors(): void {
    const { errorCounts, info, hasUsedEmulator } = this;
    if (!errorCounts?.length || !info) return;
    const [own, withHooks] = [errorCounts[0], errorCounts.at(-1)!];
    // A test that has failed in the browser has had its attempt.
    this.facts.hasFailedAfterAll ||= withHooks > own && (hasUsedEmulator || !own);
    this.facts.teardownErrors = info.errors.slice(withHooks);
  }

  /** The browser would match a missing snapshot that we wrote. Newer versions mark that failure instead. */
  private keepSnapshots(): void {
    const config = this.info!.config as { updateSnapshots: string };
    const { updateSnapshots } = config;
    config.updateSnapshots = "none";
    this.restoreConfig = () => void (config.updateSnapshots = updateSnapshots);
  }

  /** A test may extend its limit and then block, such as in `execSync`. */
  private reportNewTimeouts(): void {
    const { info } = this;
    if (!info) return;
    const setTimeout = info.setTimeout.bind(info);
    info.setTimeout = (timeout) => {
      setTimeout(timeout);
      this.sendHeartbeat();
    };
  }
}

/** The latest attempt. Before the first test, a placeholder that uses the browser. */
export let attempt = new Attempt("");

/** Tracks attempts through the worker's messages to the runner. */
export function followAttempts(begun: () => void): void {
  process.on(
    "message",
    ({ method, params }: Message) => method === OURS && Object.assign(orders, params),
  );
  let isRetiring = false;
  attempt.end();
  // Also between tests, since a worker's fixture may use its page as it is torn down.
  setInterval(() => attempt.sendHeartbeat(), HEARTBEAT_MS).unref();
  process.send = (message: Message, ...rest: unknown[]): boolean => {
    const { method, params } = unwrapped(message);
    if (method === "testEnd") params.facts = attempt.end();
    if (method === "stepBegin" || method === "stepEnd") attempt.noteStep(params);
    if (method === "testBegin") {
      attempt = new Attempt(params.testId);
      params.isDeferred = isRetiring ||= attempt.needsNewWorker;
      if (isRetiring) attempt.skip();
      // A test for the browser may use a page that an earlier test has left open.
      params.mayEmulate = attempt.isEmulated || !!openContexts.size;
      begun();
    }
    const isSent = send(message, ...rest);
    if (method === "testBegin") attempt.sendHeartbeat();
    return isSent;
  };
  // The page's requests, Playwright's `request` and the test's own all pass through one of these channels.
  for (const channel of ["http.client.request.start", "undici:request:create"])
    subscribe(channel, (event) =>
      noteRequest((event as { request: { method: string } }).request.method),
    );
  socketMessages.subscribe((event) => {
    const { url, protocol } = event as { url: string; protocol: string };
    if (!isHotReload(url, protocol)) attempt.wrote();
  });
}

export function noteRequest(method: string): void {
  if (isWrite(method)) attempt.wrote();
}
