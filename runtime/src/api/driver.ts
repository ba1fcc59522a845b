/** What a page and its locators share: the host, timeouts, and waiting for the app. */

import { currentRun } from "../base/current-run";
import { nextTask } from "../base/timing";
import { invalidateStyles } from "../css/computed-style";
import { updateFocus } from "../dom/focus";
import { setActiveDriver } from "./active-page";
import { Emitter } from "./emitter";
import type { Frame } from "./frame";
import { guarded } from "./unsupported-members";
import type { Host } from "./host";
import { Keyboard } from "./keyboard";
import { endsWithin, LIMIT, Limit, type Timeout } from "./call-timeout";
import { LocatorHandlers } from "./locator-handlers";
import type { Page } from "./page";
import { prepareWindow } from "./window";

export type { Timeout };

export interface PageOptions {
  baseURL?: string;
  viewport?: { width: number; height: number } | null;
  testIdAttribute?: string;
  actionTimeout?: number;
  navigationTimeout?: number;
  strictSelectors?: boolean;
  locateOnlyVisible?: boolean;
}

/** How long an action waits for the I/O that it has started. The next call's timeout covers the rest. */
const GRACE_MS = 500;

/** Returned by an attempt that should be retried, with the reason. */
export class NotYet {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

export class Driver {
  readonly host: Host;
  readonly events: Emitter;
  readonly keyboard: Keyboard;
  readonly heldKeys = new Set<string>();
  readonly handlers = new LocatorHandlers();
  /** The page's default timeouts, which override its context's. */
  readonly defaults: { timeout?: number; navigationTimeout?: number } = {};
  /** Shared with the drivers of the page's frames. `dialog` resolves when the open dialog is answered. */
  readonly state: { isClosed?: boolean; dialog?: Promise<void>; focused?: WeakRef<Element> } = {};
  /** The context's options, read at each use. */
  options: PageOptions;
  page!: Page;
  frame: Frame | undefined;
  openFileChooser: (input: HTMLInputElement) => void = () => {};
  private readonly owner = currentRun();

  constructor(host: Host, options: PageOptions) {
    this.host = host;
    this.options = options;
    this.events = new Emitter(["dialog", "dialogclosed", "filechooser", ...(host.events ?? [])]);
    this.keyboard = guarded("keyboard", new Keyboard(this));
  }

  /** Creates the driver of a child frame, which inherits everything but the per-document state. */
  forFrame(host: Host): Driver {
    const driver: Driver = Object.create(this);
    const keyboard = guarded("keyboard", new Keyboard(driver));
    return Object.assign(driver, { host, keyboard, frame: undefined });
  }

  close(): void {
    this.state.isClosed = true;
  }

  /** A test that timed out keeps running. Treating its page as closed keeps it off the next test's DOM. */
  isClosed(): boolean {
    return !!this.state.isClosed || (!!this.owner?.ended && !this.owner.isSuiteHook);
  }

  timeout({ timeout }: Timeout = {}): number {
    return timeout ?? this.defaults.timeout ?? this.options.actionTimeout ?? 0;
  }

  navigationTimeout({ timeout }: Timeout = {}): number {
    const { defaults, options } = this;
    const own = timeout ?? defaults.navigationTimeout ?? defaults.timeout;
    return own ?? options.navigationTimeout ?? 0;
  }

  /** Waits until no dialog is open and the app has settled. */
  async ready(): Promise<void> {
    if (this.state.dialog) await this.state.dialog;
    if (!this.isClosed()) await (this.host.settle?.() ?? nextTask());
    if (this.isClosed()) throw new Error("Target page, context or browser has been closed");
    await this.drawFrame();
    this.activate();
  }

  /** Another page may have become the active page since the last `await`. */
  activate(): void {
    setActiveDriver(this);
    this.host.activate?.();
  }

  /** Runs something that may change the page, then lets the app respond. */
  async act<T>(action: () => T | Promise<T>): Promise<T> {
    await this.ready();
    return this.finish(await action());
  }

  async finish<T>(result: T): Promise<T> {
    invalidateStyles();
    await nextTask();
    if (this.state.dialog) await this.state.dialog;
    const respond = async (): Promise<void> => {
      if (!this.isClosed()) await this.host.settle?.();
      if (!this.isClosed()) await this.drawFrame();
    };
    await (this.host.navigation ? endsWithin(respond(), 0, GRACE_MS) : respond());
    return result;
  }

  private async drawFrame(): Promise<void> {
    if (!globalThis.document) return;
    prepareWindow(window);
    if (updateFocus(document)) await (this.host.settle?.() ?? nextTask());
  }

  /** Runs the stages of a call under one timeout. */
  async call<T>(name: string, options: Timeout, run: (limit: Limit) => Promise<T>): Promise<T> {
    return run(options[LIMIT] ?? new Limit(this.host, name, this.timeout(options), options.signal));
  }

  /** Retries an attempt until it has a result. `subject` names what the call waits for. */
  waitFor<T>(
    call: string,
    subject: { toString(): string },
    options: Timeout,
    attempt: (limit: Limit) => T | NotYet | Promise<T | NotYet>,
  ): Promise<T> {
    const run = currentRun();
    return this.call(call, options, async (limit) => {
      let outcome: T | NotYet | undefined;
      limit.subject = subject;
      await limit.repeat(async () => {
        const mayLook = await this.readyWithin(limit);
        if (mayLook) this.activate();
        outcome = mayLook ? await attempt(limit) : new NotYet("waiting for navigation to finish");
        if (!(outcome instanceof NotYet)) return true;
        limit.note(outcome.reason);
        if (run) run.waitingFor = `${subject.toString()}: ${outcome.reason} (${call})`;
        return false;
      });
      return outcome as T;
    }).finally(() => run && !this.isClosed() && (run.waitingFor = undefined));
  }

  /** At the timeout, a page that is still loading gets one last attempt, unless it is navigating away. */
  private async readyWithin(limit: Limit): Promise<boolean> {
    if (!(await limit.covers(this.ready()))) {
      if (this.state.dialog) throw limit.expired();
      return !this.host.navigation?.();
    }
    if (limit.runsHandlers) await this.handlers.run(limit);
    return true;
  }
}
