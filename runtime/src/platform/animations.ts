/** Web Animations. Nothing moves, but each has its timing, promises and events. */

import { approximate } from "../base/capabilities";
import { defineAll, type DomWindow } from "../base/patch";
import { requireFinite } from "../base/webidl";
import { checkedFrames, checkTiming } from "./animation-arguments";
import { deferred, type Environment, refuse } from "./environment";
import { classOf, provide } from "./unsupported-apis";
import { defineLazy } from "./properties";
import { viewTransitions } from "./view-transitions";

type Frames = Record<string, unknown>[] | Record<string, unknown> | null;
type Options = number | KeyframeAnimationOptions | undefined;

const TIMING = {
  delay: 0,
  direction: "normal",
  duration: "auto" as number | string,
  easing: "linear",
  endDelay: 0,
  fill: "auto",
  iterationStart: 0,
  iterations: 1,
};
const NO_STYLE = /^(offset|computedOffset|easing|composite)$/;

const players = new WeakMap<object, Animation>();

function listFrames(frames: Frames): Record<string, unknown>[] {
  if (!frames) return [];
  if (Symbol.iterator in frames) return Array.from(frames as object[], (frame) => ({ ...frame }));
  const list: Record<string, unknown>[] = [];
  const count = Math.max(0, ...Object.values(frames).map((values) => [values].flat().length));
  for (const [name, given] of Object.entries(frames)) {
    const values = [given].flat();
    for (const [index, value] of values.entries())
      (list[index === values.length - 1 ? count - 1 : index] ??= {})[name] = value;
  }
  return list.filter(Boolean);
}

function effectClass(window: DomWindow): object {
  return class {
    target: Element | null;
    pseudoElement: string | null;
    composite = "replace";
    #frames: Record<string, unknown>[];
    #timing = { ...TIMING };

    constructor(target: Element | null, frames: Frames, options: Options = {}) {
      const timing = typeof options === "object" ? (options ?? {}) : { duration: options };
      [this.target, this.pseudoElement] = [target, timing.pseudoElement ?? null];
      this.#frames = checkedFrames(window, listFrames(frames));
      this.updateTiming(timing);
    }
    getKeyframes(): object[] {
      return this.#frames.map((frame, index, { length }) => ({
        offset: null,
        easing: "linear",
        composite: "auto",
        computedOffset: frame.offset ?? (length > 1 ? index / (length - 1) : 1),
        ...frame,
      }));
    }
    setKeyframes(frames: Frames): void {
      this.#frames = checkedFrames(window, listFrames(frames));
    }
    getTiming(): object {
      return { ...this.#timing };
    }
    updateTiming(changes: object = {}): void {
      checkTiming(window, changes);
      for (const name of Object.keys(TIMING))
        Reflect.set(
          this.#timing,
          name,
          Reflect.get(changes, name) ?? Reflect.get(this.#timing, name),
        );
      players.get(this)?.updatePlaybackRate(players.get(this)!.playbackRate);
    }
    getComputedTiming(): object {
      const { delay, endDelay, iterations, fill } = this.#timing;
      const duration = Number(this.#timing.duration) || 0;
      const activeDuration = duration && duration * iterations;
      const localTime = (players.get(this)?.currentTime ?? null) as number | null;
      const time = (localTime ?? NaN) - delay;
      const isAfter = time >= activeDuration;
      const applies =
        time < 0 ? /backwards|both/.test(fill) : isAfter ? /forwards|both/.test(fill) : time >= 0;
      const rounds = isAfter ? iterations : Math.max(0, time) / (duration || 1);
      const currentIteration = isAfter ? Math.max(0, Math.ceil(rounds) - 1) : Math.floor(rounds);
      return {
        ...this.#timing,
        duration,
        activeDuration,
        localTime,
        fill: fill === "auto" ? "none" : fill,
        endTime: Math.max(0, delay + activeDuration + endDelay),
        progress: applies ? rounds - currentIteration : null,
        currentIteration: applies ? currentIteration : null,
      };
    }
  };
}

/** `active` contains the animations that have been played and not cancelled. */
function animationClass(environment: Environment, active: Set<object>): object {
  const { window, loop } = environment;
  return class extends window.EventTarget {
    id = "";
    effect: KeyframeEffect | null;
    timeline: object | null;
    pending = false;
    replaceState = "active";
    ready = environment.Promise.resolve(this);
    #end = deferred<object>(environment);
    #hasEnded = false;
    #rate = 1;
    /** The animation's current time at `#since`. `#since` is undefined while the animation is not running. */
    #time: number | null = null;
    #since: number | undefined;
    #stopTimer = (): void => {};

    constructor(
      effect: KeyframeEffect | null = null,
      timeline: object | null = window.document.timeline,
    ) {
      super();
      approximate("motion");
      [this.effect, this.timeline] = [effect, timeline];
      if (effect) players.set(effect, this as unknown as Animation);
    }
    get finished(): Promise<object> {
      return this.#end.promise;
    }
    get currentTime(): number | null {
      if (this.#time === null || this.#since === undefined) return this.#time;
      return this.#time + (loop.now() - this.#since) * this.#rate;
    }
    set currentTime(time: number) {
      this.#seek(time, this.#since !== undefined || this.#hasEnded);
    }
    get startTime(): number | null {
      return this.#since === undefined ? null : this.#since - this.#time! / (this.#rate || 1);
    }
    set startTime(start: number | null) {
      if (start !== null) this.#seek((loop.now() - start) * this.#rate, true);
    }
    get playbackRate(): number {
      return this.#rate;
    }
    set playbackRate(rate: number) {
      requireFinite(window, rate);
      const time = this.currentTime;
      this.#rate = rate;
      if (time !== null) this.currentTime = time;
    }
    get playState(): string {
      if (this.#time === null) return "idle";
      return this.#hasEnded ? "finished" : this.#since === undefined ? "paused" : "running";
    }
    play(): void {
      const time = this.currentTime;
      const isOver = time === null || this.#left(time) <= 0;
      this.#seek(isOver ? (this.#rate < 0 ? this.#length : 0) : time, true);
    }
    pause(): void {
      this.#seek(this.currentTime ?? 0, false);
    }
    reverse(): void {
      this.playbackRate = -this.#rate;
      this.play();
    }
    updatePlaybackRate(rate: number): void {
      this.playbackRate = rate;
    }
    finish(): void {
      const time = this.#rate < 0 ? 0 : this.#length;
      if (time === Infinity)
        refuse(
          environment,
          "InvalidStateError",
          "Cannot finish Animation with an infinite target effect end.",
        );
      if (this.#hasEnded) return;
      this.#seek(time, false);
      this.#hasEnded = true;
      this.#end.resolve(this);
      if (this.effect?.getComputedTiming().progress === null) active.delete(this);
      this.#tell("finish");
    }
    cancel(): void {
      if (this.#time === null) return;
      this.#end.reject(new window.DOMException("The user aborted a request.", "AbortError"));
      this.#end = deferred(environment);
      this.#seek(null, false);
      active.delete(this);
      this.#tell("cancel");
    }
    persist(): void {
      this.replaceState = "persisted";
    }
    commitStyles(): void {
      const { effect } = this;
      const { progress, direction = "" } = effect?.getComputedTiming() ?? {};
      if (typeof progress !== "number") return;
      const { style } = effect!.target as HTMLElement;
      const frame = effect!
        .getKeyframes()
        .at(progress < 0.5 === direction.endsWith("reverse") ? -1 : 0);
      for (const [name, value] of Object.entries(frame ?? {})) {
        if (name.startsWith("--")) style.setProperty(name, String(value));
        else if (!NO_STYLE.test(name)) Reflect.set(style, name, value);
      }
    }
    get #length(): number {
      return Number(this.effect?.getComputedTiming().endTime ?? 0);
    }
    #left(time: number): number {
      return (this.#rate < 0 ? time : this.#length - time) / Math.abs(this.#rate);
    }
    #seek(time: number | null, runs: boolean): void {
      this.#stopTimer();
      if (this.#hasEnded && runs && this.#left(time!) <= 0) return;
      if (this.#hasEnded) this.#end = deferred(environment);
      [this.#time, this.#since, this.#hasEnded] = [time, runs ? loop.now() : undefined, false];
      active.add(this);
      if (runs && this.#left(time!) < Infinity && !(this.timeline && "axis" in this.timeline))
        this.#stopTimer = loop.after(Math.max(0, this.#left(time!)), () => this.finish());
    }
    #tell(type: string): void {
      const event = Reflect.construct(classOf(window, "AnimationPlaybackEvent"), [
        type,
        { currentTime: this.#time },
      ]);
      loop.queue(() => this.dispatchEvent(event));
    }
  };
}

/** The timeline is never active, as if there were nothing to scroll. */
function scrollTimelineClass(): object {
  return class {
    currentTime = null;
    constructor(options?: object) {
      approximate("motion");
      defineAll(this, { axis: "block", source: null, ...options });
    }
  };
}

export function installAnimations(environment: Environment): void {
  const { window, loop } = environment;
  const active = new Set<Animation>();
  const make = <Made>(name: string, ...args: unknown[]): Made =>
    Reflect.construct(classOf(window, name), args);
  function getAnimations(this: Node, { subtree = !("tagName" in this) } = {}): Animation[] {
    // CSS animations and transitions are not listed.
    approximate("motion");
    return window.Array.from(active).filter(({ effect }) => {
      const target = (effect as KeyframeEffect | null)?.target ?? null;
      return subtree ? this.contains(target) : target === this;
    });
  }
  provide(window, {
    KeyframeEffect: () => effectClass(window),
    Animation: () => animationClass(environment, active),
    ScrollTimeline: scrollTimelineClass,
    ViewTimeline: scrollTimelineClass,
    DocumentTimeline: () =>
      class {
        duration = null;
        get currentTime(): number {
          return loop.now();
        }
      },
  });
  defineAll(window.Element.prototype, {
    getAnimations,
    animate(this: Element, frames: Frames, options: Options) {
      const { id = "", timeline } = typeof options === "object" ? (options ?? {}) : {};
      const animation = make<Animation>(
        "Animation",
        make("KeyframeEffect", this, frames, options),
        timeline,
      );
      animation.id = id;
      animation.play();
      return animation;
    },
  });
  for (const root of [window.document, window.ShadowRoot.prototype])
    defineAll(root, { getAnimations });
  defineAll(window.Document.prototype, { startViewTransition: viewTransitions(environment) });
  defineLazy(window.Document.prototype, "timeline", () => make("DocumentTimeline"));
}
