const { test, chromium } = require("@playwright/test");
const { engineOf } = require("../fixtures");

test("has no page", () => {});

test("launches a browser @seam", async () => {
  const browser = await chromium.launch();
  engineOf(await browser.newPage());
  await browser.close();
});
