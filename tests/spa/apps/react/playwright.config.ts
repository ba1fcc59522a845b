import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "e2e",
  use: {
    baseURL: "http://localhost:5173",
    testIdAttribute: "data-qa",
    viewport: { width: 1000, height: 700 },
  },
  webServer: { command: "npm run dev", url: "http://localhost:5173" },
});
