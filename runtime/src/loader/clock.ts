/** The time that a context's pages see. It follows real time, and each step of a test moves it ahead. */

import { setImmediate as nextTurn } from "node:timers/promises";

export interface Timer {
  /** When the timer is due, in `Clock.elapsed` time. */
  at: number;
  fire(): void;
}

export class Clock {
  private readonly timers = new Set<Timer>();
  private readonly origin = Date.now();
  private lead = -performance.now();
  private alarm: NodeJS.Timeout | undefined;
  private alarmAt = Infinity;

  elapsed(): number {
    return performance.now() + this.lead;
  }

  now(): number {
    return Math.floor(this.origin + this.elapsed());
  }

  add(timer: Timer): void {
    this.timers.add(timer);
    if (timer.at < this.alarmAt) this.arm();
  }

  remove(timer: Timer): void {
    this.timers.delete(timer);
    // Clear the Node timer, which would keep its test, and so the page, in memory.
    if (!this.timers.size) this.arm();
  }

  hasTimerWithin(duration: number): boolean {
    return (this.earliest()?.at ?? Infinity) <= this.elapsed() + duration;
  }

  postpone(duration: number): void {
    for (const timer of this.timers) timer.at += duration;
    this.arm();
  }

  /** Lets `duration` pass at once, firing each timer at its time. */
  async run(duration: number): Promise<void> {
    const end = this.elapsed() + duration;
    for (let timer = this.earliest(); timer && timer.at <= end; timer = this.earliest()) {
      this.skipTo(timer.at);
      this.timers.delete(timer);
      timer.fire();
      await nextTurn();
    }
    this.skipTo(end);
    this.arm();
  }

  private skipTo(time: number): void {
    this.lead += Math.max(0, time - this.elapsed());
  }

  private earliest(): Timer | undefined {
    let first: Timer | undefined;
    for (const timer of this.timers) if (!first || timer.at < first.at) first = timer;
    return first;
  }

  private arm(): void {
    clearTimeout(this.alarm);
    this.alarmAt = this.earliest()?.at ?? Infinity;
    if (this.alarmAt === Infinity) return;
    const delay = Math.min(Math.max(0, this.alarmAt - this.elapsed()), 2 ** 31 - 1);
    this.alarm = setTimeout(() => void this.run(0), delay).unref();
  }
}
