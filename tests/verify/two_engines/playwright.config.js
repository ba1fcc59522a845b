import fs from "node:fs";

const port = process.env.APP_PORT ?? 5173;
const baseURL = `http://localhost:${port}`;
if (process.env.TEST_WORKER_INDEX) fs.appendFileSync("workers.log", ".");

export default {
  testDir: "e2e",
  workers: 1,
  retries: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "html",
  use: { baseURL, launchOptions: { executablePath: process.env.BROWSER_FILE } },
  projects: [
    { name: "firefox", use: { browserName: "firefox" } },
    { name: "chromium", use: { browserName: "chromium" } },
  ],
  webServer: {
    command: `node node_modules/vite/bin/vite.js --port ${port}`,
    url: baseURL,
  },
};
