const baseURL = `http://127.0.0.1:${process.env.PORT}`;

module.exports = {
  workers: 1,
  timeout: 60_000,
  reporter: [["line"], ["json", { outputFile: "report.json" }]],
  use: { baseURL, launchOptions: { executablePath: process.env.CHROMIUM } },
  projects: [
    { name: "chromium" },
    {
      name: "firefox",
      testMatch: "others.spec.js",
      grep: /no page/,
      use: { browserName: "firefox" },
    },
  ],
  webServer: { command: "node server.js", url: baseURL },
};
