const { test, expect } = require("@playwright/test");
const { engineOf } = require("../fixtures");

let page;
test.beforeAll(async ({ browser }) => {
  page = await browser.newPage();
  await page.goto("/");
});
test.afterAll(() => page.close());

test("fills a page of proven tests", async () => {
  engineOf(page);
  await page.getByLabel("Name").fill("Ada");
});

test("reads a page of proven tests", async () => {
  engineOf(page);
  await expect(page.getByLabel("Name")).toHaveValue("Ada");
});
