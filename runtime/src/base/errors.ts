/** The runtime's own errors. */

import { recordFailure } from "./current-run";

export class TimeoutError extends Error {
  override name = "TimeoutError";
}

export class UnsupportedError extends Error {
  override name = "UnsupportedError";
  readonly feature: string;

  constructor(feature: string, message = `${feature} is not supported without a browser.`) {
    super(message);
    this.feature = feature;
  }
}

/** Throws, and fails the test even if the test catches the error, since it would then check less. */
export function unsupported(what: string): never {
  const error = new UnsupportedError(what);
  recordFailure(error);
  throw error;
}

/** Names that `await`, printers and equality checks read from any object. */
const PROBE =
  /^(then|toJSON|asymmetricMatch|nodeType|tagName|hasAttribute|_(?!expect).*|@@.*|\$\$typeof)$/;

/** Handles a read of a member that our implementation of a `kind` of object lacks. */
export function missingMember(kind: string, name: string): undefined {
  return PROBE.test(name) ? undefined : unsupported(`${kind}.${name}`);
}

/** Errors from the page's realm are not instances of this realm's Error. */
export function asError(thrown: unknown): Error {
  const isError = typeof thrown === "object" && thrown !== null && "message" in thrown;
  return isError ? (thrown as Error) : new Error(String(thrown));
}

export function appendToMessage(error: Error, text: string): void {
  setMessage(error, `${error.message}\n\n${text}`);
}

export function setMessage(error: Error, message: string): void {
  const stack = error.stack?.replace(error.message, () => message);
  // DOMException has a read-only message.
  Object.defineProperty(error, "message", { value: message, configurable: true, writable: true });
  error.stack = stack;
}
