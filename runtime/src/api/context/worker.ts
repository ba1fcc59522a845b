/** Playwright's Worker: a view of a worker that a page has started. */

import { runInContext } from "node:vm";

import { installConsole } from "../../loader/console";
import type { Scope } from "../../loader/scope";
import { Emitter } from "../emitter";
import { evaluate, evaluateTo, type PageFunction } from "../evaluate";
import { guarded } from "../unsupported-members";
import { createHandle } from "../handles";
import { consoleMessage } from "./console-message";
import { waitForEvent, type WaitOptions } from "./events";
import type { FrameHost } from "./frame-host";

export function watchWorker({ tab, host }: FrameHost, scope: Scope): void {
  const events = new Emitter(["close", "console"]);
  const driver = tab.page.driver.forFrame({
    ...host,
    evaluate: (text) => runInContext(text, scope.vm),
    documentClosed: () => scope.closed,
  });
  const run = <T>(action: () => Promise<T>): Promise<T> =>
    driver.act(() =>
      scope.closed.aborted
        ? Promise.reject(new Error("Target page, context or browser has been closed"))
        : action(),
    );
  const worker: object = guarded("worker", {
    ...events.members(() => worker),
    url: () => scope.baseURL,
    evaluate: (code: PageFunction, arg?: unknown) => run(() => evaluate(driver, { code, arg })),
    evaluateHandle: (code: PageFunction, arg?: unknown) =>
      run(() => evaluateTo(driver, { code, arg }, createHandle)),
    waitForEvent: (event: string, how?: WaitOptions) =>
      waitForEvent({ call: "worker.waitForEvent", event, events, timeout: driver.timeout() }, how),
  });
  const speaker = {
    page: tab.page,
    worker,
    handle: (value: unknown) => createHandle(driver, value),
  };
  installConsole(scope.window, (type, values) => {
    const message = consoleMessage(speaker, type, values);
    events.emit("console", message);
    tab.noteMessage(message);
  });
  tab.workers.add(worker);
  scope.closed.addEventListener(
    "abort",
    () => tab.workers.delete(worker) && events.emit("close", worker),
  );
  tab.emit("worker", worker);
}
