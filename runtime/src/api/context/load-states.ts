/** Playwright's load states of one frame. A state, once reached, lasts until the next document. */

import { now, sleep } from "../../base/timing";
import type { Exchange } from "../../network/messages";
import { IDLE_TIME, type IdleTime } from "./idle-skipping";

const IDLE_POLL = 10;
/** Idle polls before skipping: time for untracked work, such as reading a Blob, and for a concurrent test call. */
const CALM_POLLS = 3;
/** More microseconds of CPU than this in one poll mean that another thread is busy, as for a CompressionStream. */
const CALM_CPU = 4000;

export class LoadStates {
  /** The in-flight requests that delay `networkidle`. */
  readonly requests = new Set<Exchange>();
  private readonly children: () => LoadStates[];
  private states = new Set(["commit", "domcontentloaded", "load"]);
  private waiting: (() => void)[] = [];
  private lastActive = now();
  private isClosed = false;

  constructor(children: () => LoadStates[]) {
    this.children = children;
  }

  /** Resets the states when a new document starts to load. */
  restart(): void {
    this.states = new Set(["commit"]);
    this.requests.clear();
    this.lastActive = now();
  }

  add(state: string): void {
    this.states.add(state);
    for (const wake of this.waiting.splice(0)) wake();
  }

  has(state: string): boolean {
    const isQuiet = (): boolean =>
      !this.requests.size &&
      now() - this.lastActive >= IDLE_TIME &&
      this.states.has("domcontentloaded");
    if (state === "networkidle" && isQuiet() && this.children().every((child) => child.has(state)))
      this.add(state);
    return this.states.has(state);
  }

  /** Resolves when the document, or a later one that replaces it, has reached `state`. */
  async reached(state: string): Promise<void> {
    while (!this.has(state) && !this.isClosed)
      await new Promise<void>((wake) => this.waiting.push(wake));
  }

  async networkIdle(idleTime: IdleTime): Promise<void> {
    for (let calmPolls = 0; !this.has("networkidle") && !this.isClosed; ) {
      const before = process.cpuUsage();
      await sleep(IDLE_POLL);
      const { user, system } = process.cpuUsage(before);
      const frames = this.withDescendants();
      const rest = IDLE_TIME + Math.max(...frames.map(({ lastActive }) => lastActive)) - now();
      const isLoaded = frames.every(({ states }) => states.has("load"));
      calmPolls =
        isLoaded && user + system < CALM_CPU && idleTime.canSkip(rest) ? calmPolls + 1 : 0;
      if (calmPolls < CALM_POLLS) continue;
      for (const frame of frames) frame.add("networkidle");
      return idleTime.skip(Math.max(0, rest));
    }
  }

  ended(exchange: Exchange): void {
    if (this.requests.delete(exchange)) this.lastActive = now();
  }

  close(): void {
    this.isClosed = true;
  }

  private withDescendants(): LoadStates[] {
    return [this, ...this.children().flatMap((child) => child.withDescendants())];
  }
}
