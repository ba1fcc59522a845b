/** Fails a test that depends on a part of Dyad that the glue stubs, since a pass would prove nothing. */

import { UnsupportedError } from "../base/errors";
import { currentTest } from "../vitest/current-test";

/** Keyed by the code of the gap that the planner reports for the same part. */
const PARTS = {
  "app-preview": "the preview, where no app runs",
  monaco: "the Monaco editor",
  terminal: "the terminal",
  canvas: "the annotator's canvas",
  telemetry: "PostHog",
  "package-install": "package installs",
  "build-worker": "the packaged app's workers",
  "os-keyring": "the keyring",
  "electron-api": "a part of Electron",
};

export type Stub = keyof typeof PARTS;

/** The test fails even if it, or the app, catches the error that is returned. */
export function reportStub(stub: Stub, use: string): Error {
  const error = new UnsupportedError(
    PARTS[stub],
    `This test rests on a stub of ${PARTS[stub]} (${stub}): ${use}. Keep it in Playwright.`,
  );
  const info = currentTest()?.info;
  if (!info?.errors.some(({ message }) => message === error.message)) info?.recordError(error);
  return error;
}
