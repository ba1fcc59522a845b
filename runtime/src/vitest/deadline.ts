/** Playwright's timeouts. A test, its after hooks and some fixtures each have their own time slot. */

import { now, startTimer } from "../base/timing";

export interface TimeSlot {
  /** Zero means no limit. */
  timeout: number;
  elapsed: number;
  /** The slot's owner, worded to begin a sentence. */
  owner: string;
}

export function timeSlot(timeout: number, owner = "Test"): TimeSlot {
  return { timeout, elapsed: 0, owner };
}

export function isSpent({ timeout, elapsed }: TimeSlot): boolean {
  return timeout > 0 && elapsed >= timeout - 1;
}

/** One phase of a test, on the clock of one slot at a time. */
export class Deadline {
  slot: TimeSlot;
  /** The slot that ran out, or nothing if the phase was stopped. */
  readonly over: Promise<TimeSlot | undefined>;
  isOver = false;
  private settle: (spent?: TimeSlot) => void = () => {};
  private since = now();
  private cancel = (): void => {};

  constructor(slot: TimeSlot) {
    this.slot = slot;
    this.over = new Promise((resolve) => (this.settle = resolve));
    this.switchTo(slot);
  }

  /** Also call it when the slot's timeout has changed. */
  switchTo(slot: TimeSlot): void {
    if (this.isOver) return;
    this.charge();
    this.slot = slot;
    const remaining = slot.timeout && Math.max(1, slot.timeout - slot.elapsed);
    this.cancel = startTimer(remaining, () => this.stop(slot));
  }

  stop(spent?: TimeSlot): void {
    if (this.isOver) return;
    this.charge();
    this.isOver = true;
    this.settle(spent);
  }

  /** Runs `work` on another slot's time, with the current slot paused. */
  async lend<T>(slot: TimeSlot, work: () => Promise<T>): Promise<T> {
    const outer = this.slot;
    this.switchTo(slot);
    try {
      return await work();
    } finally {
      this.switchTo(outer);
    }
  }

  private charge(): void {
    this.cancel();
    this.slot.elapsed += now() - this.since;
    this.since = now();
  }
}
