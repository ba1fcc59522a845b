/** Fails a test that rests on a part of Dyad that the glue stubs. With the part absent, a pass shows nothing. */

import { UnsupportedError } from "../base/errors";
import { currentTest } from "../vitest/current-test";

/** By the code of the gap that planning gives for the same part. */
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
    `This test rests on a stub of ${PARTS[stub]} (${stub}): ${use}. Keep it in Playwright.`,
  );
  const info = currentTest()?.info;
  if (!info?.errors.some(({ message }) => message === error.message)) info?.recordError(error);
  return error;
}
