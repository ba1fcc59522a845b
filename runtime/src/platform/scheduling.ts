/** `scheduler`, and `AbortSignal.timeout` on the page's clock. */

import { define } from "../base/patch";
import type { Environment } from "./environment";
import { instance, provide } from "./unsupported-apis";
import { defineLazy } from "./properties";

interface TaskOptions {
  priority?: string;
  delay?: number;
  signal?: AbortSignal & { priority?: string };
}

const PRIORITIES = ["user-blocking", "user-visible", "background"];

function scheduler(environment: Environment): object {
  const { window, loop } = environment;
  const waiting: { rank(): number; run(): void }[] = [];
  const runNext = (): void =>
    waiting
      .sort((a, b) => a.rank() - b.rank())
      .shift()
      ?.run();
  const postTask = (
    task: () => unknown,
    { priority, delay, signal }: TaskOptions = {},
  ): Promise<unknown> =>
    new environment.Promise((resolve, reject) => {
      const rank = (): number => PRIORITIES.indexOf(priority ?? signal?.priority ?? "user-visible");
      const run = (): void => void (signal?.aborted || resolve((async () => task())()));
      const add = (): void => (waiting.push({ rank, run }), loop.queue(runNext));
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => reject(signal.reason));
      if (delay) loop.after(delay, add);
      else add();
    });
  return instance(window, "Scheduler", { postTask, yield: () => postTask(() => {}) });
}

export function installScheduling(environment: Environment): void {
  const { window, loop } = environment;
  defineLazy(window, "scheduler", () => scheduler(environment));
  provide(window, {
    TaskController: () =>
      class extends AbortController {
        constructor({ priority = "user-visible" } = {}) {
          super();
          this.setPriority(priority);
        }
        setPriority(priority: string): void {
          define(this.signal, "priority", priority);
        }
      },
  });
  const timeout = (delay: number): AbortSignal => {
    const controller = new AbortController();
    loop.after(delay, () =>
      controller.abort(new window.DOMException("signal timed out", "TimeoutError")),
    );
    return controller.signal;
  };
  // Signals come from Node, whose shared class must not be patched.
  const own = Object.setPrototypeOf(function AbortSignal() {}, AbortSignal);
  own.prototype = AbortSignal.prototype;
  define(own, "timeout", timeout);
  define(window, "AbortSignal", own);
}
