/** Skips the part of a `networkidle` wait in which nothing could happen. */

import { subscribe } from "node:diagnostics_channel";

import { now, sleep } from "../../base/timing";
import { hasBackgroundWork } from "../../loader/background-work";
import { freeClosedPages } from "../../loader/garbage-collection";
import { pendingCalls } from "../../matchers/call-site";
import { isWrite } from "../../network/messages";
import type { Context } from "./context";

export const IDLE_TIME = 500;

/** When a server last answered a write request. A test may use `networkidle` to wait for the resulting job. */
let writtenAt = -Infinity;

for (const channel of ["http.client.response.finish", "undici:request:headers"])
  subscribe(channel, (event) => {
    const { method } = (event as { request: { method: string } }).request;
    if (isWrite(method)) writtenAt = now();
  });

export class IdleTime {
  private readonly context: Context;
  private bindingCalls = 0;
  /** How far skipping has put the pages' clock ahead of a server that may be working for them. */
  private lead = 0;

  constructor(context: Context) {
    this.context = context;
  }

  /** Tracks a page's call to a function that the test has exposed. */
  during<T>(call: Promise<T>): Promise<T> {
    this.bindingCalls++;
    return call.finally(() => this.bindingCalls--);
  }

  /** Whether no timer is due within `duration`, and the pages have no pending work. */
  canSkip(duration: number): boolean {
    const { clock, servers, navigations } = this.context;
    return (
      now() - writtenAt >= IDLE_TIME &&
      !clock.hasTimerWithin(duration) &&
      !servers.sockets.size &&
      navigations.every(({ network }) => network.isIdle) &&
      !this.bindingCalls &&
      // The `networkidle` wait is itself a pending call.
      pendingCalls.size <= 1 &&
      !hasBackgroundWork()
    );
  }

  /** Advances the pages' clock without waiting in real time. */
  async skip(duration: number): Promise<void> {
    if (this.context.servers.hasBeenCalled) this.lead += duration;
    await this.context.clock.run(duration);
  }

  /** Never skipped: a test may mean to outlast a server's job. */
  async sleep(duration: number): Promise<void> {
    await this.letServersCatchUp();
    const slept = sleep(duration);
    if (duration >= IDLE_TIME && !this.context.clock.hasTimerWithin(IDLE_TIME))
      freeClosedPages({ isIdle: true });
    await slept;
  }

  /** Waits in real time for the skipped time, with the pages' timers paused. */
  private async letServersCatchUp(): Promise<void> {
    const { lead } = this;
    if (!lead) return;
    this.lead = 0;
    this.context.clock.postpone(lead);
    await sleep(lead);
  }
}
