/** `alert`, `confirm` and `prompt`, answered by the test's `dialog` listeners. */

import { unsupported } from "../base/errors";
import { define, type DomWindow } from "../base/patch";
import { activeDriver } from "./active-page";
import { guarded } from "./guard";

/** The accepted text, or null if the dialog is dismissed, as it is when nobody listens. */
function ask(type: string, message: unknown = "", defaultValue: unknown = ""): string | null {
  const driver = activeDriver();
  let answer: string | null | undefined;
  const respond = async (value: string | null): Promise<void> => {
    if (answer !== undefined) throw new Error("Cannot handle a dialog which is already handled!");
    answer = value;
  };
  const dialog = guarded("dialog", {
    type: () => type,
    message: () => String(message),
    defaultValue: () => String(defaultValue),
    page: () => driver?.page,
    accept: (text = "") => respond(text),
    dismiss: () => respond(null),
  });
  const wasHeard = driver?.events.emit("dialog", dialog);
  // The app shares the test's thread, so it cannot wait for an answer.
  if (wasHeard && answer === undefined && type !== "alert") {
    unsupported(`Answering a ${type} dialog after an await`);
  }
  return answer ?? null;
}

export function installDialogs(window: DomWindow): void {
  define(window, "alert", (message?: string) => void ask("alert", message));
  define(window, "confirm", (message?: string) => ask("confirm", message) !== null);
  define(window, "prompt", (message?: string, value?: string) => ask("prompt", message, value));
}
