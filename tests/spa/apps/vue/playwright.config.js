const { defineConfig, devices } = require("@playwright/test");

module.exports = defineConfig({
  testDir: "tests",
  use: { baseURL: "http://localhost:4173/shop/" },
  projects: [
    {
      name: "phone",
      use: { ...devices["Pixel 5"], storageState: "tests/signed-in.json" },
      testIgnore: "**/guest*",
    },
    { name: "guest", testMatch: "**/guest*" },
  ],
  webServer: { command: "pnpm build && pnpm serve", port: 4173 },
});
