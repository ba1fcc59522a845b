/** What a page and its locators share: the host, timeouts, and waiting for the app. */

import { TimeoutError } from "../base/errors";
import { currentRun } from "../base/running";
import { nextTask } from "../base/timing";
import { invalidateStyles } from "../css/computed-style";
import { updateFocus } from "../dom/focus";
import { setActiveDriver } from "./active-page";
import { Emitter } from "./emitter";
import { guarded } from "./guard";
import type { Host } from "./host";
import { Keyboard } from "./keyboard";
import type { Page } from "./page";
import { retry } from "./waiting";
import { prepareWindow } from "./window";

export interface PageOptions {
  baseURL?: string;
  viewport?: { width: number; height: number } | null;
  testIdAttribute?: string;
  actionTimeout?: number;
  navigationTimeout?: number;
}

export interface Timeout {
  timeout?: number;
}

/** An attempt that should be repeated, and why. */
export class NotYet {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

export class Driver {
  readonly host: Host;
  readonly options: PageOptions;
  readonly events: Emitter;
  readonly keyboard: Keyboard;
  readonly heldKeys = new Set<string>();
  page!: Page;
  openFileChooser: (input: HTMLInputElement) => void = () => {};
  private closed = false;
  private readonly owner = currentRun();

  constructor(host: Host, options: PageOptions) {
    this.host = host;
    this.options = { ...options };
    this.events = new Emitter(["dialog", "filechooser", ...(host.events ?? [])]);
    this.keyboard = guarded("keyboard", new Keyboard(this));
  }

  close(): void {
    this.closed = true;
  }

  /** A test that timed out keeps running; its closed page keeps it off the next test's DOM. */
  isClosed(): boolean {
    return this.closed || (!!this.owner?.ended && !this.owner.isSuiteHook);
  }

  /** Waits until the app may be looked at. */
  async ready(): Promise<void> {
    if (!this.isClosed()) await (this.host.settle?.() ?? nextTask());
    if (this.isClosed()) throw new Error("Target page, context or browser has been closed");
    setActiveDriver(this);
    await this.drawFrame();
  }

  /** Runs something that may change the page, then lets the app respond. */
  async act<T>(action: () => T | Promise<T>): Promise<T> {
    await this.ready();
    return this.finish(await action());
  }

  async finish<T>(result: T): Promise<T> {
    invalidateStyles();
    await nextTask();
    if (!this.isClosed()) await this.host.settle?.();
    if (!this.isClosed()) await this.drawFrame();
    return result;
  }

  private async drawFrame(): Promise<void> {
    if (!globalThis.document) return;
    prepareWindow(window);
    if (updateFocus(document)) await (this.host.settle?.() ?? nextTask());
  }

  /** Repeats an attempt until it has a result. `subject` says what it waits for. */
  async waitFor<T>(
    call: string,
    subject: { toString(): string },
    { timeout = this.options.actionTimeout ?? 0 }: Timeout,
    attempt: () => T | NotYet | Promise<T | NotYet>,
  ): Promise<T> {
    const run = currentRun();
    let outcome: T | NotYet | undefined;
    let state = "";
    const isDone = await retry(this.host, timeout, async () => {
      await this.ready();
      outcome = await attempt();
      if (!(outcome instanceof NotYet)) return true;
      state = `${subject.toString()}: ${outcome.reason}`;
      if (run) run.waitingFor = `${state} (${call})`;
      return false;
    });
    if (run) run.waitingFor = undefined;
    if (isDone) return outcome as T;
    throw new TimeoutError(`${call}: Timeout ${timeout}ms exceeded.\nWaiting for ${state}`);
  }
}
