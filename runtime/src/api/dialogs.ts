/** `alert`, `confirm` and `prompt`, answered by the test's `dialog` listeners. */

import { promiseHooks } from "node:v8";
import { unsupported } from "../base/errors";
import { define, type DomWindow } from "../base/patch";
import { nextTask } from "../base/timing";
import { activeDriver } from "./active-page";
import { guarded } from "./unsupported-members";

/**
 * The app shares the test's thread, so it can wait only for the test's microtasks. Returns false if the page's
 * microtasks ran too, which a browser would have blocked.
 */
function runTestsMicrotasks(): boolean {
  let isOnlyTests = true;
  const stop = promiseHooks.onBefore((promise) => (isOnlyTests &&= promise instanceof Promise));
  Reflect.get(process, "_tickCallback")();
  stop();
  return isOnlyTests;
}

/** Returns the accepted text, or null if the dialog is dismissed, which is the default without a listener. */
export function ask(
  type: string,
  message: unknown = "",
  defaultValue: unknown = "",
  driver = activeDriver(),
): string | null {
  if (!driver) return null;
  let answer: string | null | undefined;
  let resume = (): void => {};
  const respond = async (value: string | null): Promise<void> => {
    if (answer !== undefined) throw new Error("Cannot handle a dialog which is already handled!");
    answer = value;
    resume();
    void nextTask().then(() => driver.page.emit("dialogclosed", dialog));
  };
  const dialog: object = guarded("dialog", {
    type: () => type,
    message: () => String(message),
    defaultValue: () => String(defaultValue),
    page: () => driver.page,
    accept: (text = "") => respond(text),
    dismiss: () => respond(null),
  });
  if (!driver.page.emit("dialog", dialog)) void respond(null);
  if (answer !== undefined) return answer;
  if (type === "alert") {
    // The app needs no answer and continues, but the test's calls block until it handles the dialog.
    const { state } = driver;
    const answered = new Promise<void>((resolve) => (resume = resolve));
    const all = Promise.all([state.dialog, answered]).then(() => {
      if (state.dialog === all) state.dialog = undefined;
    });
    state.dialog = all;
  } else if (!runTestsMicrotasks() || answer === undefined) {
    unsupported(`Answering a ${type} dialog after an await`);
  }
  return answer ?? null;
}

export function installDialogs(window: DomWindow): void {
  define(window, "alert", (message?: string) => void ask("alert", message));
  define(window, "confirm", (message?: string) => ask("confirm", message) !== null);
  define(window, "prompt", (message?: string, value?: string) => ask("prompt", message, value));
}
