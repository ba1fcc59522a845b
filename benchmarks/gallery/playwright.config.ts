import { defineConfig } from "@playwright/test";

const port = 4391;

export default defineConfig({
  testDir: "e2e",
  workers: 1,
  timeout: 15_000,
  expect: { timeout: 2_000 },
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${port}`,
    actionTimeout: 2_000,
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
  webServer: { command: `node server.js ${port}`, port },
});
