/** Distinguishes the runtime's stack frames from the test's. */

import { fileURLToPath } from "node:url";
import { locate, pendingCalls } from "../matchers/call-site";

const FRAME = /^ +at .*\n?/gm;
/** The runtime's folder, as source or as built. A frame names it by URL or by path, or as playwright/worker.ts does. */
const OWN_URL = import.meta.url.replace(/(base\/|dist\/)?[^/]*$/, "");
const OWN = [OWN_URL, fileURLToPath(OWN_URL), "node:migrate", "(<anonymous>)"];

const isOwn = (frame: string): boolean => OWN.some((folder) => frame.includes(folder));

/** Points the error at the latest call that the test still waits for. */
export function atPendingCall<Thrown>(error: Thrown): Thrown {
  const site = [...pendingCalls]
    .reverse()
    .find(({ stack }) => !isOwn(stack?.match(FRAME)?.[0] ?? ""));
  return site ? locate(error, site) : error;
}

/** The test's stack frame for each pending call that was given this argument. */
export function callersWith(argument: unknown): string[] {
  return [...pendingCalls]
    .filter(({ args }) => args?.includes(argument))
    .map(({ stack }) => stack?.match(FRAME)?.[0] ?? "")
    .filter((frame) => !isOwn(frame));
}

export function withoutOwnFrames(stack: string | undefined): string | undefined {
  return stack?.replace(FRAME, (frame) => (isOwn(frame) ? "" : frame));
}
