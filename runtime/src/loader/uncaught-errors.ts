/** The standard's "report an exception", and the `pageerror` that a test receives. */

import { classOf } from "../platform/unsupported-apis";
import type { Scope } from "./scope";

const NODE_FRAME = /\n +at .*\bnode:.*/g;
const PLACE = /^ +at (?:.*? \()?((?:https?|blob|about|data|webpack[\w-]*):.*?):(\d+):(\d+)\)?$/m;

function describe(thrown: unknown): string {
  try {
    return String(thrown);
  } catch {
    return "exception";
  }
}

/** `isMuted` identifies cross-origin scripts. `tell` receives the errors that the page has not handled. */
export function errorReporter(
  scope: Pick<Scope, "window" | "closed">,
  isMuted: (url: string) => boolean,
  tell: (error: Error) => void,
): Scope["report"] {
  let isReporting = false;

  const eventFor = (error: unknown, stack: string): Event => {
    const [, filename = "", line = 0, column = 0] = PLACE.exec(stack) ?? [];
    const fields = isMuted(filename)
      ? { message: "Script error.", error: null }
      : { message: `Uncaught ${describe(error)}`, error, filename, lineno: +line, colno: +column };
    return new scope.window.ErrorEvent("error", { ...fields, cancelable: true });
  };

  return (thrown, isRejection = false, promise) => {
    const { window, closed } = scope;
    if (closed.aborted) return;
    const { name = "Error", message = describe(thrown), stack } = Object(thrown) as Partial<Error>;
    // An error thrown by an `error` listener is not dispatched again.
    if (!isReporting) {
      const event = isRejection
        ? Reflect.construct(classOf(window, "PromiseRejectionEvent"), [
            "unhandledrejection",
            { cancelable: true, reason: thrown, promise },
          ])
        : eventFor(thrown, String(stack));
      isReporting = !isRejection;
      const isUnhandled = window.dispatchEvent(event);
      isReporting = false;
      if (!isUnhandled) return;
    }
    // Chromium names an object by its class.
    const text = String(message).replace(/^\[object (\w+)\]$/, "$1");
    tell(Object.assign(new Error(text), { name, stack: stack?.replace?.(NODE_FRAME, "") }));
  };
}
