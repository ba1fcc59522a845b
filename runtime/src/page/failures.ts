/** What a user reads when a test fails: the test's own line, the cause, and the page. */

import { fileURLToPath } from "node:url";
import { locate, pendingCalls } from "../matchers/call-site";
import { ariaSnapshot } from "./aria";
import { TimeoutError, appendToMessage } from "./errors";
import type { Run } from "./running";
import { prepareWindow } from "./window";

const MAX_PAGE_LENGTH = Number(process.env.DEBUG_PRINT_LIMIT ?? 7000);
const FRAME = /^ +at .*\n?/gm;
/** The runtime's folder, as source or as built. A frame names it by URL or by path. */
const OWN_URL = import.meta.url.replace(/(page\/|dist\/)?[^/]*$/, "");
const OWN = [OWN_URL, fileURLToPath(OWN_URL), "(<anonymous>)"];

const isOwn = (frame: string): boolean => OWN.some((folder) => frame.includes(folder));

/** Points the error at the latest call that the test still waits for. */
export function atPendingCall<Thrown>(error: Thrown): Thrown {
  const site = [...pendingCalls]
    .reverse()
    .find(({ stack }) => !isOwn(stack?.match(FRAME)?.[0] ?? ""));
  return site ? locate(error, site) : error;
}

export function timeoutOf({ info, waitingFor }: Run): Error {
  const waiting = waitingFor ? `\nWaiting for ${waitingFor}` : "";
  return atPendingCall(new TimeoutError(`Test timeout of ${info.timeout}ms exceeded.${waiting}`));
}

export function describePage(): string {
  if (!globalThis.window?.document?.body) return "";
  prepareWindow(window);
  const snapshot = ariaSnapshot(document.body);
  const shown =
    snapshot.length > MAX_PAGE_LENGTH ? `${snapshot.slice(0, MAX_PAGE_LENGTH)}\n...` : snapshot;
  return shown && `The page at that moment:\n${shown}`;
}

/** One error that tells of them all, without the runtime's frames. */
export function firstOf([first, ...others]: Error[], page = ""): Error {
  const notes = [...others.map((other) => `Also: ${other.message}`), page].filter(Boolean);
  if (notes.length) appendToMessage(first, notes.join("\n\n"));
  Reflect.set(
    first,
    "stack",
    first.stack?.replace(FRAME, (frame) => (isOwn(frame) ? "" : frame)),
  );
  return first;
}
