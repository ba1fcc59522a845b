const { writeFileSync } = require("node:fs");
const { test } = require("@playwright/test");

test("waits", async () => {
  writeFileSync("waiting.log", String(process.pid));
  await new Promise(() => {});
});
