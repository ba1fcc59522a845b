import { defineConfig } from "@playwright/test";

import { findChromium } from "./e2e-tests/support/chromium";

export default defineConfig({
  testDir: "./e2e-tests",
  snapshotPathTemplate: "{testDir}/{testFileDir}/snapshots/{testFileName}_{arg}{ext}",
  globalSetup: "./e2e-tests/support/global_setup.ts",
  // The tests share one target, and a retry would hide a flaky test.
  workers: 1,
  retries: 0,
  timeout: 60_000,
  reporter: "list",
  use: {
    // For a managed run, the global set-up fills this in before the worker starts.
    baseURL: process.env.CHAT_E2E_BASE_URL,
    trace: "retain-on-failure",
    actionTimeout: 15_000,
    launchOptions: { executablePath: findChromium() },
  },
});
