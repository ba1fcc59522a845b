const { appendFileSync } = require("node:fs");
const { test: base } = require("@playwright/test");

/** Logs an attempt, with the engine as the page itself shows it. */
function engineOf(page) {
  const engine = page._channel ? "browser" : "emulator";
  appendFileSync("attempts.log", `${base.info().title}: ${engine}\n`);
  return engine;
}

const test = base.extend({
  engine: [
    async ({ page }, use) => {
      await page.goto("/");
      await use(engineOf(page));
    },
    { auto: true },
  ],
});

module.exports = { test, engineOf };
