/** The part of a wait for `networkidle` that is skipped, because nothing could happen in it. */

import { sleep } from "../../base/timing";
import { hasBackgroundWork } from "../../loader/background-work";
import { pendingCalls } from "../../matchers/call-site";
import type { Context } from "./context";

export class IdleTime {
  private readonly context: Context;
  private bindingCalls = 0;
  /** How far the test is ahead of where it would be in a browser. */
  private skipped = 0;
  private mayServerTell = false;

  constructor(context: Context) {
    this.context = context;
  }

  /** For a page's call of a function that the test has exposed. */
  during<T>(call: Promise<T>): Promise<T> {
    this.bindingCalls++;
    return call.finally(() => this.bindingCalls--);
  }

  /** Whether no timer is due in that time, and the pages wait for nobody. */
  canSkip(duration: number): boolean {
    const { clock, servers, navigations } = this.context;
    return (
      !clock.hasTimerWithin(duration) &&
      !servers.sockets.size &&
      navigations.every(({ network }) => network.isIdle) &&
      !this.bindingCalls &&
      // The wait itself is one.
      pendingCalls.size <= 1 &&
      !hasBackgroundWork()
    );
  }

  skip(duration: number): void {
    this.skipped += duration;
    this.mayServerTell ||= this.context.servers.hasBeenCalled;
  }

  /** After a fixed sleep, by which a test may mean to outlast a timer of the page or a job of the server. */
  async makeUp(): Promise<void> {
    const { skipped } = this;
    if (!skipped || !(this.mayServerTell || this.context.clock.hasTimerWithin(skipped))) return;
    [this.skipped, this.mayServerTell] = [0, false];
    await sleep(skipped);
  }
}
