import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "./e2e-tests",
  snapshotPathTemplate: "{testDir}/snapshots/{testFileName}_{arg}{ext}",
});
