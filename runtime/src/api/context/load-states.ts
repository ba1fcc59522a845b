/** Playwright's load states of one frame. Each stays, once reached, until the next document. */

import { now, sleep } from "../../base/timing";
import type { Exchange } from "../../network/messages";
import { IDLE_TIME, type IdleTime } from "./idle-time";

const IDLE_POLL = 10;
/** Time for what Node does unseen, such as reading a Blob, and for a call that the test makes beside the wait. */
const CALM_POLLS = 3;
/** Above this many microseconds of CPU in a poll, another thread is at work, such as on a CompressionStream. */
const CALM_CPU = 4000;

export class LoadStates {
  /** Those under way that keep the network from being idle. */
  readonly requests = new Set<Exchange>();
  private readonly children: () => LoadStates[];
  private states = new Set(["commit", "domcontentloaded", "load"]);
  private waiting: (() => void)[] = [];
  private lastActive = now();
  private isClosed = false;

  constructor(children: () => LoadStates[]) {
    this.children = children;
  }

  /** For a document that starts to load. */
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

  /** Resolves when the document has reached a state, or one that has taken its place. */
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
