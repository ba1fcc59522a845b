/** The time that a context's pages see. It follows real time, and can be moved ahead of it or stopped. */

import { setImmediate as nextTurn } from "node:timers/promises";

export interface Timer {
  /** When it is due, in `Clock.elapsed` time. */
  at: number;
  every?: number;
  fire(): void;
}

export class Clock {
  /** What `Date.now()` is held at by `setFixedTime`. */
  fixed: number | undefined;
  private readonly timers = new Set<Timer>();
  private origin = Date.now();
  private base = 0;
  private runningSince: number | undefined = performance.now();
  private alarm: NodeJS.Timeout | undefined;
  private alarmAt = Infinity;

  get isPaused(): boolean {
    return this.runningSince === undefined;
  }

  elapsed(): number {
    return (
      this.base + (this.runningSince === undefined ? 0 : performance.now() - this.runningSince)
    );
  }

  now(): number {
    return this.fixed ?? Math.floor(this.origin + this.elapsed());
  }

  setNow(time: number): void {
    this.fixed = undefined;
    this.origin = time - this.elapsed();
  }

  setPaused(paused: boolean): void {
    this.base = this.elapsed();
    this.runningSince = paused ? undefined : performance.now();
    this.arm();
  }

  add(timer: Timer): void {
    this.timers.add(timer);
    if (timer.at < this.alarmAt) this.arm();
  }

  remove(timer: Timer): void {
    this.timers.delete(timer);
  }

  /** Lets `duration` pass at once, firing each timer at its time. Returns the time that was skipped. */
  async run(duration: number): Promise<number> {
    const end = this.elapsed() + duration;
    let skipped = 0;
    for (let timer = this.earliest(); timer && timer.at <= end; timer = this.earliest()) {
      skipped += this.skipTo(timer.at);
      this.fire(timer);
      await nextTurn();
    }
    skipped += this.skipTo(end);
    this.arm();
    return skipped;
  }

  /** Like waking a laptop: each timer that fell due in the meantime fires once. */
  async jump(duration: number): Promise<void> {
    const end = this.elapsed() + duration;
    for (const timer of this.timers) timer.at = Math.max(timer.at, end);
    this.skipTo(end);
    await this.run(0);
  }

  private skipTo(time: number): number {
    const gap = Math.max(0, time - this.elapsed());
    this.base += gap;
    return gap;
  }

  private earliest(): Timer | undefined {
    let first: Timer | undefined;
    for (const timer of this.timers) if (!first || timer.at < first.at) first = timer;
    return first;
  }

  private fire(timer: Timer): void {
    if (timer.every === undefined) this.timers.delete(timer);
    else timer.at = Math.max(timer.at + timer.every, this.elapsed());
    timer.fire();
  }

  private arm(): void {
    clearTimeout(this.alarm);
    this.alarmAt = this.isPaused ? Infinity : (this.earliest()?.at ?? Infinity);
    if (this.alarmAt === Infinity) return;
    const delay = Math.min(Math.max(0, this.alarmAt - this.elapsed()), 2 ** 31 - 1);
    this.alarm = setTimeout(() => void this.run(0), delay).unref();
  }
}
