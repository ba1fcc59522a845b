/** Dyad's window: the real renderer entry, with its real route tree, talking to the bridge. */

import { setTimeout as sleep } from "node:timers/promises";
import { createPage, type Page } from "../vitest/index";
import type { Bundle } from "./bundle";
import { unloadedTime } from "./unloaded_time";
import { cornerMouse } from "./corner_mouse";
import { takeAppLog } from "./diagnostics";
import { connectWindow, type Preload, type WindowIpc } from "./ipc";
import { editWithLexical } from "./lexical";
import { watchStubs } from "./renderer_stubs";
import { request } from "./request";
import { type Hold, pausableTimers } from "./paused_timers";
import { closeWindow, type DomWindow, HOME_URL, openWindow, VIEWPORT } from "./window";

const FIRST_RENDER_MS = 20_000;
/** Playwright's default for a page of an app that the test launched itself. */
const ACTION_TIMEOUT_MS = 30_000;
const ONLY_IPC = /^(?!.*\bdocument\b).*\bipcRenderer\.invoke\b/s;

export class Renderer {
  readonly page: Page;
  readonly stubs = watchStubs();
  onLoad = (): void => {};
  private readonly bundle: Bundle<(window: DomWindow) => void>;
  private readonly css: string;
  private window: DomWindow;
  private connection: { bridge: Preload; ipc: WindowIpc } | undefined;
  private loading: Promise<void> | undefined;
  private isStartDeferred = false;
  private hold: Hold | undefined;

  constructor(bundle: Bundle<(window: DomWindow) => void>, css: string) {
    this.bundle = bundle;
    this.css = css;
    this.window = openWindow(HOME_URL, css);
    this.page = createPage(
      {
        settle: () => this.settle(),
        evaluate: (source) => {
          this.stubs.evaluates(source);
          return new Function("window", `with (window) return (${source})`)(this.window);
        },
        queried: this.stubs.queried,
        readsText: this.stubs.readsText,
        now: unloadedTime,
        edit: editWithLexical,
        pageMembers: (page) => ({
          request,
          mouse: cornerMouse(page),
          evaluate: this.mayPrecedeStart(page.evaluate.bind(page)),
          reload: () => this.load(this.window.location.href),
        }),
      },
      { viewport: VIEWPORT, actionTimeout: ACTION_TIMEOUT_MS },
    );
  }

  /** Takes over the `window.electron` that the harness has installed. */
  connect(bridge: Preload = Reflect.get(this.window, "electron")): void {
    this.connection = { bridge, ipc: connectWindow(bridge) };
    Object.assign(this.window, { electron: this.connection.ipc.preload });
  }

  get started(): boolean {
    return this.loading !== undefined;
  }

  readonly invoke = <Result>(channel: string, input?: unknown): Promise<Result> =>
    this.connection?.bridge.ipcRenderer.invoke(channel, input) as Promise<Result>;

  /** The renderer starts lazily, on first use: under Electron too, a test begins before the renderer does. */
  async settle(): Promise<void> {
    if (this.isStartDeferred) return;
    await (this.loading ??= this.start());
    await this.idle();
  }

  /** A real reload: every module starts again, and only storage survives. */
  async load(url: string): Promise<void> {
    const previous = this.window;
    previous.dispatchEvent(new previous.Event("beforeunload"));
    previous.dispatchEvent(new previous.Event("pagehide"));
    const next = openWindow(url, this.css);
    for (const area of ["localStorage", "sessionStorage"] as const) {
      for (const [key, value] of Object.entries(previous[area])) next[area].setItem(key, value);
    }
    await this.close();
    this.window = next;
    this.connect(this.connection?.bridge);
    this.loading = undefined;
    await this.settle();
  }

  async close(): Promise<void> {
    this.connection?.ipc.disconnect();
    await closeWindow(this.window);
  }

  /** A script that only talks to the main process is no reason to start the renderer. */
  private mayPrecedeStart(evaluate: Page["evaluate"]) {
    return async (...args: Parameters<Page["evaluate"]>) => {
      this.isStartDeferred = !this.started && ONLY_IPC.test(String(args[0]));
      try {
        return await evaluate(...args);
      } finally {
        this.isStartDeferred = false;
      }
    };
  }

  private async idle(): Promise<void> {
    if (this.connection) await this.hold?.(this.connection.ipc.idle);
  }

  private async start(): Promise<void> {
    this.hold = pausableTimers(this.window);
    this.bundle.start(this.window);
    // An empty page would satisfy every negative assertion.
    const deadline = unloadedTime() + FIRST_RENDER_MS;
    while (!this.window.document.querySelector("#root a[href]")) {
      if (unloadedTime() > deadline) {
        throw new Error(`Dyad's renderer did not show its sidebar.\n${takeAppLog()}`);
      }
      await sleep(10);
    }
    // The page listens for the main process's events only once its effects have run.
    await this.idle();
    this.onLoad();
  }
}
