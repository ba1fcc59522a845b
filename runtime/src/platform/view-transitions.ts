/** `document.startViewTransition`. The update runs, and the transition ends at once. */

import { approximate } from "../base/capabilities";
import { deferred, type Environment } from "./environment";
import { instance } from "./unsupported-apis";

export function viewTransitions(environment: Environment): (how?: unknown) => object {
  const { window, loop } = environment;
  return (how) => {
    approximate("motion");
    const { update, types } = (typeof how === "function" ? { update: how } : (how ?? {})) as {
      update?: () => unknown;
      types?: string[];
    };
    const [ready, finished] = [deferred<void>(environment), deferred<void>(environment)];
    const updateCallbackDone = new environment.Promise<void>((resolve) => loop.queue(resolve)).then(
      async () => {
        await update?.();
      },
    );
    // An error of the callback is reported once.
    void updateCallbackDone.then(
      () => (ready.resolve(), loop.after(0, finished.resolve)),
      (error) => (ready.reject(error), finished.reject(error), environment.Promise.reject(error)),
    );
    return instance(window, "ViewTransition", {
      updateCallbackDone,
      ready: ready.promise,
      finished: finished.promise,
      types: new window.Set(types),
      skipTransition: () =>
        ready.reject(new window.DOMException("Transition was skipped", "AbortError")),
    });
  };
}
