/**
 * Stands between Playwright's runner and a worker, and buffers what an attempt on the emulator reports.
 * If the attempt fails, the buffer is dropped. The runner then sees the test as not yet run, and gives it
 * to a new worker as a first attempt, which we send to the browser.
 */

import { type ChildProcess, spawnSync } from "node:child_process";

import killTree from "tree-kill";

import type { TestError } from "@playwright/test/reporter";

import type { Engine } from "./job";
import {
  engineAnnotation,
  type Facts,
  type Heartbeat,
  type Message,
  type Orders,
  OURS,
  type TestBegin,
  type TestEnd,
  unwrapped,
  wrapped,
} from "./protocol";
import { type Entry, isSkipped, type Schedule } from "./schedule";

type TeardownListener = (tests: Entry[], error: TestError) => void;

const NOTHING_LEFT = { fatalErrors: [], skipTestsDueToSetupFailure: [] };
const WATCH_MS = 1000;
const NO_FALLBACK =
  "The test failed on the emulator after writing to a server. The config allows no retry, so it was not " +
  "rerun in the browser, where it could pass on data that this attempt left. To run it there: " +
  "migrate exec --engine browser -- YOUR COMMAND";

/** Messages not yet sent to the runner: of a serial group, and of the tests before it under one `afterAll`. */
interface Buffered {
  messages: Message[];
  /** Each group, with the place of its first message. */
  groups: { tests: Entry[]; start: number; hasWritten: boolean }[];
}

function endOf({ test }: Entry, fields: Partial<TestEnd>): TestEnd & { attachments: [] } {
  const { id: testId, timeout, annotations } = test;
  const usual = { duration: 0, errors: [], attachments: [] as [], annotations: [...annotations] };
  return { testId, timeout, status: "skipped", expectedStatus: "skipped", ...usual, ...fields };
}

const needsNoBrowser = (entry: Entry): boolean => entry.isEmulated || isSkipped(entry);

export class WorkerLink {
  private readonly child: ChildProcess;
  private readonly schedule: Schedule;
  private readonly onTeardownError: TeardownListener;
  private readonly toRunner: (message: Message) => void;
  private readonly toWorker: (message: Message) => boolean;
  /** The tests of the worker's group that have not ended. */
  private remaining = new Set<Entry>();
  private running: Entry | undefined;
  /** The tests that have ended in this worker, and were not dropped. */
  private ended: Entry[] = [];
  private buffer: Buffered | undefined;
  /** Once an attempt is dropped, nothing more that this worker says counts. */
  private isDropped = false;
  private heartbeat: Heartbeat = { timeout: 0, hasOpenContexts: false, hasWritten: false };
  private beganAt = 0;
  /** When the worker's timers last ran. Output does not count, since an endless loop may print. */
  private heardAt = 0;

  constructor(child: ChildProcess, schedule: Schedule, onTeardownError: TeardownListener) {
    const emit = child.emit.bind(child) as (event: string, ...args: unknown[]) => boolean;
    this.child = child;
    this.schedule = schedule;
    this.onTeardownError = onTeardownError;
    this.toRunner = (message) => emit("message", message);
    this.toWorker = child.send.bind(child);
    child.send = (message: unknown) => this.fromRunner(message as Message);
    const watch = setInterval(() => this.checkForHang(), WATCH_MS).unref();
    child.emit = (event: string, ...args: unknown[]): boolean => {
      if (event === "message") return (this.fromWorker(args[0] as Message), true);
      if (event === "exit") this.exited(watch);
      return emit(event, ...args);
    };
  }

  private order(params: Orders): void {
    this.toWorker({ method: OURS, params });
  }

  private fromRunner(message: Message): boolean {
    const { method, params } = unwrapped(message);
    const projectId: unknown = message.params?.runnerParams?.projectId;
    if (message.method === "__init__") {
      const all = [...this.schedule.entries.values()];
      this.order({
        emulates: all.some((each) => each.isEmulated && each.project.name === projectId),
      });
    } else if (method === "runTestGroup") params.entries = this.startGroup(params.entries);
    return this.toWorker(message);
  }

  /** Returns the runner's entries that are to run. */
  private startGroup<Given extends { testId: string }>(given: Given[]): Given[] {
    const entryOf = ({ testId }: Given): Entry => this.schedule.entries.get(testId)!;
    const entries = given.map(entryOf);
    // The runner starts to listen right after it has sent the group.
    queueMicrotask(() => entries.filter(({ runs }) => !runs).forEach((entry) => this.skip(entry)));
    this.remaining = new Set(entries.filter(({ runs }) => runs));
    this.order({
      emulated: [...this.remaining].flatMap(({ isEmulated, test }) => (isEmulated ? test.id : [])),
      isWholeGroup: [...this.remaining].every(needsNoBrowser),
      isWholeWorker: entries[0].peers.every(needsNoBrowser),
      fallsBack: this.schedule.fallsBack(entries[0]),
      approximations: Object.fromEntries(
        entries.map((each) => [each.test.id, each.approximations]),
      ),
    });
    return given.filter((each) => entryOf(each).runs);
  }

  private skip(entry: Entry): void {
    this.toRunner(wrapped("testBegin", { testId: entry.test.id, startWallTime: Date.now() }));
    this.toRunner(wrapped("testEnd", endOf(entry, {})));
  }

  private fromWorker(message: Message): void {
    if (message?.method === OURS) {
      this.heardAt = performance.now();
      this.heartbeat = message.params;
      const group = this.running && this.buffer?.groups.at(-1);
      if (group) group.hasWritten ||= this.heartbeat.hasWritten;
      return;
    }
    const { method, params } = unwrapped(message);
    if (method === "testBegin") this.isDropped ||= !!params.isDeferred;
    if (method === "teardownErrors") return this.failTeardown(params.fatalErrors);
    if (this.isDropped) {
      if (method === "done") this.finishGroup();
      else if (!method) this.toRunner(message);
      return;
    }
    if (method === "testBegin") this.begin(params);
    if (method === "done") this.release();
    if (this.buffer && method) this.buffer.messages.push(message);
    const isEnd = method === "testEnd" && !!this.running;
    if (isEnd) this.annotate(params);
    if (!this.buffer || !method) this.toRunner(message);
    if (isEnd) this.end(params);
  }

  private begin({ testId, mayEmulate }: TestBegin): void {
    this.running = this.schedule.entries.get(testId);
    this.beganAt = this.heardAt = performance.now();
    const { group: tests = [], scope = [] } = this.running ?? {};
    if (mayEmulate || scope.some((each) => each.isEmulated && this.remaining.has(each)))
      this.buffer ??= { messages: [], groups: [] };
    if (this.buffer && this.buffer.groups.at(-1)?.tests !== tests)
      this.buffer.groups.push({ tests, start: this.buffer.messages.length, hasWritten: false });
  }

  private annotate(end: TestEnd): void {
    const entry = this.running!;
    entry.facts = end.facts;
    const engine: Engine = end.facts?.engine ?? "browser";
    const tried: Engine[] = entry.hasFallenBack ? ["emulator"] : [];
    const isOurs = ({ type, description = "" }: TestEnd["annotations"][0]): boolean =>
      type === "engine" && /^(emulator|browser)$/.test(description);
    const own = (end.annotations ?? []).filter((annotation) => !isOurs(annotation));
    end.annotations = [...own, ...[...tried, engine].map(engineAnnotation)];
  }

  private end(end: TestEnd): void {
    const entry = this.running!;
    const isFailure =
      end.status !== end.expectedStatus && !/^(skipped|interrupted)$/.test(end.status);
    this.running = undefined;
    this.remaining.delete(entry);
    if (isFailure && this.fallBack(entry, end)) {
      this.isDropped = true;
      this.release();
      return this.failTeardown(end.facts?.teardownErrors);
    }
    this.ended.push(entry);
    const isUnfinished = [...entry.group, ...entry.scope].some((each) => this.remaining.has(each));
    if (isFailure || !isUnfinished) this.release();
  }

  /** Drops the attempt if the browser will rerun it, along with its serial group or all tests under `afterAll`. */
  private fallBack(entry: Entry, end: TestEnd): boolean {
    const { buffer, schedule } = this;
    // `exec` will run this test in the browser, so later tests must be proven on the data that such a run leaves.
    const isBrowserOnly = schedule.isVerifying && !!end.facts?.lacks;
    if (!buffer || !(schedule.fallsBack(entry) || isBrowserOnly)) return false;
    const groups = end.facts?.hasFailedAfterAll ? buffer.groups : buffer.groups.slice(-1);
    const tests = groups.flatMap((group) => group.tests);
    if (!tests.some(({ facts }) => facts?.engine === "emulator")) return false;
    if (end.facts?.engine !== "emulator" && !end.facts?.hasFailedAfterAll) return false;
    const leaving = tests.filter((each) => each.isEmulated || each.facts?.engine === "emulator");
    // Playwright's own retries go to the browser too.
    for (const each of tests) each.isEmulated = false;
    // Such as after writing a missing snapshot, which a second attempt would then match.
    if (end.hasNonRetriableError) return false;
    // A skipped or interrupted attempt has no real failure that a rerun could hide.
    const { wasSkipped, wasInterrupted } = end.facts;
    const mayRepeatWrites =
      entry.test.retries || wasSkipped || wasInterrupted || schedule.isVerifying;
    if (!mayRepeatWrites && groups.some(({ hasWritten }) => hasWritten)) {
      end.errors.push({ message: NO_FALLBACK });
      return false;
    }
    for (const each of leaving) each.hasFallenBack = true;
    entry.dropped = end;
    buffer.messages.length = groups[0].start;
    this.ended = this.ended.filter((each) => !tests.includes(each));
    return true;
  }

  private release(): void {
    const { buffer } = this;
    this.buffer = undefined;
    buffer?.messages.forEach(this.toRunner);
  }

  /** A worker's fixture may assert on all the worker's tests, and those that have ended will not run again. */
  private failTeardown(fatalErrors: TestError[] = []): void {
    if (!fatalErrors.length || (this.isDropped && !this.ended.length)) return;
    this.onTeardownError(this.ended, fatalErrors[0]);
    this.toRunner(wrapped("teardownErrors", { fatalErrors }));
  }

  private finishGroup(): void {
    this.toRunner(wrapped("done", NOTHING_LEFT));
  }

  /** Ends the running test in the place of a worker that cannot. */
  private abandon(status: TestEnd["status"], message: string): void {
    const facts: Facts = { engine: "emulator" };
    const duration = Math.round(performance.now() - this.beganAt);
    const end = { status, duration, errors: [{ message }], facts };
    this.fromWorker(wrapped("testEnd", endOf(this.running!, { ...end, expectedStatus: "passed" })));
    this.isDropped = true;
    this.finishGroup();
  }

  /** The page shares its thread with Playwright's timers, so its endless loop stops them too. */
  private checkForHang(): void {
    const { timeout, hasOpenContexts } = this.heartbeat;
    if (!hasOpenContexts || !timeout || performance.now() - this.heardAt < timeout + WATCH_MS)
      return;
    const message = `Test timeout of ${timeout}ms exceeded.\n\nA script did not return.`;
    this.heartbeat.hasOpenContexts = false;
    if (this.running) this.abandon("timedOut", message);
    else this.failTeardown([{ message }]);
    // Also kill the servers that fixtures started. On Linux the library needs `ps` to find them.
    if (process.platform === "linux" && spawnSync("ps").error) this.child.kill("SIGKILL");
    else killTree(this.child.pid!, "SIGKILL");
  }

  private exited(watch: NodeJS.Timeout): void {
    clearInterval(watch);
    if (this.running && this.buffer)
      this.abandon("failed", "The worker process exited unexpectedly.");
    else if (this.isDropped) this.finishGroup();
    this.release();
  }
}
