/** Playwright's load states of one frame. Each stays, once reached, until the next document. */

import { now, sleep } from "../../base/timing";
import type { Exchange } from "../../network/messages";

const IDLE_TIME = 500;
const IDLE_POLL = 25;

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
      await (state === "networkidle"
        ? sleep(IDLE_POLL)
        : new Promise<void>((wake) => this.waiting.push(wake)));
  }

  ended(exchange: Exchange): void {
    if (this.requests.delete(exchange)) this.lastActive = now();
  }

  close(): void {
    this.isClosed = true;
  }
}
