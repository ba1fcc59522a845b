const { defineConfig } = require("@playwright/test");

const port = Number(process.env.PORT ?? 4380);

module.exports = defineConfig({
  testDir: "e2e",
  use: { launchOptions: { executablePath: process.env.CHROMIUM_PATH } },
  webServer: { command: `node server.js ${port}`, port },
});
