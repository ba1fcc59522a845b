/** The worker's side of one attempt at a test: its engine, and what the runner has to know of it. */

import { subscribe } from "node:diagnostics_channel";

import type { TestInfo } from "@playwright/test";

import type { Context } from "../api/context/context";
import { asError, UnsupportedError, unsupported } from "../base/errors";
import { type Run, setRun } from "../base/running";
import { socketMessages } from "../network/servers";
import {
  engineAnnotation,
  type Facts,
  type Message,
  type Orders,
  OURS,
  type Pulse,
  unwrapped,
} from "./protocol";

const PULSE_MS = 500;
const READS = /^(GET|HEAD|OPTIONS|CONNECT)$/;
/** A development server's own connection, which changes nothing of the app's. */
const HOT_RELOAD = /\bvite-(hmr|ping)$|\/_next\/(webpack-)?hmr\b/;

export const orders: Orders = {};
/** Those on the emulator. */
export const openContexts = new Set<Context>();
/** Those that a fixture or a hook has opened. One that outlives its test is there for the next. */
const preparedContexts = new WeakSet<Context>();
/** What each worker has, once Playwright's `test` is loaded with our fixtures. */
export const playwright: { info?: () => TestInfo } = {};

const send = process.send!.bind(process) as (message: Message, ...rest: unknown[]) => boolean;

export class Attempt {
  /** Whether its own pages open on the emulator. */
  isEmulated: boolean;
  /** False in `beforeAll`, and in the fixtures that come before it, whose pages other tests may get. */
  isInTest = false;
  /** False until its hooks and fixtures are done, which is Playwright's first step. */
  isInBody = false;
  hasUsedEmulator = false;
  hasUsedBrowser = false;
  readonly contexts = new Set(openContexts);
  readonly facts: Partial<Facts> = {};
  readonly run: Run;
  private info: TestInfo | undefined;
  private hasWritten = false;
  private readonly timer = setInterval(() => this.pulse(), PULSE_MS).unref();

  private firstStep: string | undefined;

  constructor(testId: string) {
    this.info = playwright.info?.();
    this.isEmulated = !!orders.emulated?.includes(testId);
    if (this.isEmulated && !this.info) this.bypass("unusable");
    const info = { recordError: (error: unknown) => this.fail(error) } as Run["info"];
    // Playwright's fixtures close the pages, and a page may outlive its test.
    this.run = { info, isSuiteHook: true, ended: false, waits: new Set(), firstAttempts: 0 };
    setRun(this.run);
    this.info?.annotations.push(engineAnnotation(this.isEmulated ? "emulator" : "browser"));
    this.reportNewTimeouts();
  }

  bypass(reason: Facts["bypass"]): void {
    if (this.isEmulated) this.facts.bypass = reason;
    this.isEmulated = false;
  }

  /** Whether it is a test for the browser that would be handed a page on the emulator. */
  get needsNewWorker(): boolean {
    const runs = this.info?.expectedStatus !== "skipped";
    return runs && !this.isEmulated && [...openContexts].some((each) => preparedContexts.has(each));
  }

  /** Playwright then only cleans up after the earlier tests. */
  skip(): void {
    if (this.info) this.info.expectedStatus = "skipped";
  }

  noteStep(method: string, stepId: string): void {
    this.firstStep ??= stepId;
    if (method === "stepEnd" && stepId === this.firstStep) this.isInBody = true;
  }

  opened(context: Context): void {
    openContexts.add(context);
    this.contexts.add(context);
    if (!this.isInBody) preparedContexts.add(context);
    this.pulse();
  }

  usesEmulator(): void {
    this.hasUsedEmulator = true;
    if (!this.isEmulated) unsupported("A page that an earlier test has left open");
  }

  wrote(): void {
    if (this.hasWritten) return;
    this.hasWritten = true;
    this.pulse();
  }

  pulse(): void {
    const { hasWritten, info } = this;
    const params: Pulse = {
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
      // A gap of ours is never the failure that `test.fail` expects.
      info.expectedStatus = "passed";
      if (this.facts.lacks) return;
      this.facts.lacks = thrown.feature;
      this.hasUsedEmulator = true;
    }
    info.errors.push({ message: `${name}: ${message}`, stack });
    if (info.status === "passed" || info.status === "skipped") info.status = "failed";
  }

  /** It was proven by passing. To skip or to fail as expected is another verdict, which is the browser's. */
  refuseOtherVerdicts(): void {
    const { info } = this;
    if (!info || !this.hasUsedEmulator || info.expectedStatus === "passed") return;
    if (!orders.fallsBack && !this.facts.lacks) return;
    this.facts.wasSkipped = info.expectedStatus === "skipped";
    this.fail(new UnsupportedError(this.facts.wasSkipped ? "Skipping itself" : "test.fail()"));
  }

  end(): Facts {
    clearInterval(this.timer);
    this.run.ended = true;
    if (this.hasUsedBrowser && !this.hasUsedEmulator) this.bypass("own-browser");
    return {
      ...this.facts,
      engine: this.isEmulated || this.hasUsedEmulator ? "emulator" : "browser",
    };
  }

  /** A test may extend its limit and then block, such as in `execSync`. */
  private reportNewTimeouts(): void {
    const { info } = this;
    if (!info) return;
    const setTimeout = info.setTimeout.bind(info);
    info.setTimeout = (timeout) => {
      setTimeout(timeout);
      this.pulse();
    };
  }
}

/** The latest. Before the first test, one that asks for the browser. */
export let attempt = new Attempt("");

/** Follows the worker through what it tells the runner. */
export function followAttempts(begun: () => void): void {
  process.on(
    "message",
    ({ method, params }: Message) => method === OURS && Object.assign(orders, params),
  );
  let isRetiring = false;
  attempt.end();
  process.send = (message: Message, ...rest: unknown[]): boolean => {
    const { method, params } = unwrapped(message);
    if (method === "testEnd") params.facts = attempt.end();
    if (method === "stepBegin" || method === "stepEnd") attempt.noteStep(method, params.stepId);
    if (method === "testBegin") {
      attempt = new Attempt(params.testId);
      params.isDeferred = isRetiring ||= attempt.needsNewWorker;
      if (isRetiring) attempt.skip();
      // A test for the browser may come upon a page that the body of an earlier one has left open.
      params.mayEmulate = attempt.isEmulated || !!openContexts.size;
      begun();
    }
    const isSent = send(message, ...rest);
    if (method === "testBegin") attempt.pulse();
    return isSent;
  };
  // The page's requests, Playwright's `request` and the test's own all pass through one of these.
  for (const channel of ["http.client.request.start", "undici:request:create"])
    subscribe(channel, (event) =>
      noteRequest((event as { request: { method: string } }).request.method),
    );
  socketMessages.subscribe((event) => {
    const { url, protocol } = event as { url: string; protocol: string };
    if (!HOT_RELOAD.test(`${url} ${protocol}`)) attempt.wrote();
  });
}

export function noteRequest(method: string): void {
  if (!READS.test(method)) attempt.wrote();
}
