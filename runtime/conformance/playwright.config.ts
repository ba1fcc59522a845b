/** Runs the conformance cases in Chromium, or under `migrate exec`. With `-u`, it records the baselines. */

import { defineConfig } from "@playwright/test";
import { EXPECT_TIMEOUT, SNAPSHOT_PATH, TEST_TIMEOUT, USE } from "./settings";

export default defineConfig({
  testDir: "cases",
  workers: 1,
  timeout: TEST_TIMEOUT,
  expect: { timeout: EXPECT_TIMEOUT },
  snapshotPathTemplate: SNAPSHOT_PATH,
  updateSnapshots: "none",
  use: { ...USE, launchOptions: { executablePath: process.env.CHROMIUM } },
});
