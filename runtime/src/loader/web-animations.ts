/** `element.animate`. Nothing moves, but code that waits for the end gets it in time. */

import { defineAll } from "../base/patch";
import { senderClass } from "../dom/event-handlers";
import type { Scope } from "./scope";

type Timing = number | { duration?: number | string; delay?: number; iterations?: number };

function lengthOf(timing: Timing = 0): number {
  if (typeof timing === "number") return timing;
  const { duration, delay = 0, iterations = 1 } = timing;
  return delay + (Number(duration) ? Number(duration) * iterations : 0);
}

export function installAnimations(scope: Scope): void {
  const { window } = scope;

  class Animation extends senderClass(scope, "finish cancel") {
    playState = "idle";
    currentTime: number | null = 0;
    private readonly length: number;
    private timer: number | undefined;
    private settle!: (hasFinished: boolean) => void;
    readonly ready = window.Promise.resolve(this);
    readonly finished = new window.Promise((resolve, reject) => {
      const abort = new window.DOMException("The user aborted a request.", "AbortError");
      this.settle = (hasFinished) => (hasFinished ? resolve(this) : reject(abort));
    });

    constructor(timing?: Timing) {
      super();
      this.length = lengthOf(timing);
      this.finished.catch(() => {});
      this.play();
    }
    play(): void {
      this.stop("running");
      if (this.length < Infinity) this.timer = window.setTimeout(() => this.finish(), this.length);
    }
    pause(): void {
      this.stop("paused");
    }
    finish(): void {
      this.end("finished", "finish", this.length);
    }
    cancel(): void {
      this.end("idle", "cancel", null);
    }
    private stop(state: string): void {
      window.clearTimeout(this.timer);
      this.playState = state;
    }
    private end(state: string, event: string, time: number | null): void {
      if (this.playState === state) return;
      this.stop(state);
      this.currentTime = time;
      this.settle(state === "finished");
      window.setTimeout(() => this.emit(event));
    }
  }

  const animate = (_keyframes: unknown, timing?: Timing): object => new Animation(timing);
  // Not on `Element`: a library that found it there would leave its work to styles that never change.
  for (const { prototype } of [window.HTMLElement, window.SVGElement])
    defineAll(prototype, { animate });
}
