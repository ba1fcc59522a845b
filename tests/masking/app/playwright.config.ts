import { defineConfig } from "@playwright/test";

const url = `http://127.0.0.1:${process.env.APP_PORT}`;
process.env.ADDED_TOKEN = `${"canary"}-added-2`;

export default defineConfig({
  testDir: "e2e",
  workers: 1,
  use: {
    baseURL: url,
    storageState: "e2e/.auth/user.json",
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
  webServer: { command: "node server.mjs", url, env: process.env as Record<string, string> },
});
