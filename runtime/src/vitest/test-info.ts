/** `testInfo`: one test's status, deadline, attachments and paths. */

import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { guarded } from "../api/unsupported-members";
import { asError } from "../base/errors";
import { BaselineLog, updatesBaselines } from "./baselines";
import { config } from "./config";
import { timeSlot, type Deadline, type TimeSlot } from "./deadline";
import { snapshotPath, type SnapshotKind } from "./snapshot-paths";

export type Status = "passed" | "failed" | "timedOut" | "skipped";
export type Modifier = "skip" | "fixme" | "fail" | "slow";

export interface Annotation {
  type: string;
  description?: string;
}

interface Attachment {
  name: string;
  path?: string;
  body?: string | Uint8Array;
  contentType?: string;
}

/** Thrown to leave a test that skips itself. */
class Skipped extends Error {}

export class TestInfo {
  readonly file: string;
  readonly titlePath: string[];
  readonly title: string;
  readonly tags: string[] = [];
  readonly annotations: Annotation[] = [];
  readonly attachments: Attachment[] = [];
  readonly errors: Error[] = [];
  readonly repeatEachIndex = 0;
  readonly parallelIndex = Number(process.env.VITEST_POOL_ID ?? 1) - 1;
  readonly workerIndex = this.parallelIndex;
  readonly baselines = new BaselineLog();
  /** How many unnamed snapshots of each kind were taken. */
  readonly snapshotCounts = { snapshot: 0, aria: 0, screenshot: 0 };
  retry = 0;
  status: Status = "passed";
  expectedStatus: Status = "passed";
  snapshotSuffix: string = process.platform;
  readonly slot: TimeSlot;
  /** The deadline of the running phase. */
  deadline: Deadline | undefined = undefined;
  private isSlow = false;
  private folder: string | undefined = undefined;

  constructor(file: string, titles: string[], timeout: number) {
    this.file = file;
    this.titlePath = [path.relative(path.resolve(config.rootDir, config.testDir), file), ...titles];
    this.title = titles.at(-1) ?? "";
    this.slot = timeSlot(timeout);
  }

  get timeout(): number {
    return this.slot.timeout;
  }

  get error(): Error | undefined {
    return this.errors[0];
  }

  get config(): object {
    const rootDir = path.resolve(config.rootDir, config.testDir);
    return guarded("testInfo.config", {
      rootDir,
      updateSnapshots: updatesBaselines() ? "changed" : "none",
    });
  }

  get project(): object {
    const testDir = path.resolve(config.rootDir, config.testDir);
    const { projectName: name, use, timeout } = config;
    return guarded("testInfo.project", { name, use, timeout, testDir, retries: 0 });
  }

  /** A temporary folder, kept only if the test fails. */
  get outputDir(): string {
    return (this.folder ??= mkdtempSync(path.join(os.tmpdir(), "migrated-test-")));
  }

  outputPath(...segments: string[]): string {
    const file = path.join(this.outputDir, ...segments);
    mkdirSync(path.dirname(file), { recursive: true });
    return file;
  }

  snapshotPath(...args: (string | { kind?: SnapshotKind })[]): string {
    const segments = args.filter((arg) => typeof arg === "string");
    const kind = args.find((arg) => typeof arg === "object")?.kind ?? "snapshot";
    const name = segments.length > 1 ? segments : segments[0] || this.snapshotCounts[kind] + 1;
    const file = snapshotPath(this, kind, name);
    this.baselines.handOut(file);
    return file;
  }

  /** A pair named `x-expected` and `x-actual` is Playwright's way to report a mismatch. */
  async attach(name: string, content: Omit<Attachment, "name"> = {}): Promise<void> {
    this.attachments.push({ name, ...content });
    const expectedName = name.replace(/-actual(\.[\w.]+)?$/, "-expected$1");
    const baseline = this.attachments.find((other) => other.name === expectedName)?.path;
    if (expectedName === name || !baseline) return;
    const actual = content.path ? readFileSync(content.path) : Buffer.from(content.body ?? "");
    this.baselines.record(baseline, "differs", actual.toString());
  }

  /** Inside a fixture that has its own timeout, this changes the fixture's timeout. */
  setTimeout(timeout: number): void {
    const slot = this.deadline?.slot ?? this.slot;
    slot.timeout = timeout;
    this.deadline?.switchTo(slot);
  }

  skip(...args: unknown[]): void {
    this.modify("skip", args);
  }

  fixme(...args: unknown[]): void {
    this.modify("fixme", args);
  }

  fail(...args: unknown[]): void {
    this.modify("fail", args);
  }

  slow(...args: unknown[]): void {
    this.modify("slow", args);
  }

  /** `args` are an optional condition and a description. */
  modify(type: Modifier, args: unknown[]): void {
    if (typeof args[0] === "function") {
      throw new Error(`test.${type}() with a function can only be called inside describe block`);
    }
    if (args.length > 0 && !args[0]) return;
    const description = args[1] as string | undefined;
    this.annotations.push({ type, description });
    if (type === "fail") this.expectedStatus = "failed";
    else if (type !== "slow") {
      this.expectedStatus = "skipped";
      throw new Skipped(description);
    } else if (!this.isSlow) {
      this.isSlow = true;
      this.setTimeout((this.deadline?.slot ?? this.slot).timeout * 3);
    }
  }

  recordError(thrown: unknown): void {
    if (thrown instanceof Skipped) {
      if (this.status === "passed") this.status = "skipped";
      return;
    }
    const error = asError(thrown);
    if (!this.errors.includes(error)) this.errors.push(error);
    if (this.status !== "timedOut") this.status = "failed";
  }

  removeOutput(): void {
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  }
}
