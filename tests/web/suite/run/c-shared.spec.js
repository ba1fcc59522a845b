const { test: base, expect } = require("@playwright/test");
const { engineOf } = require("../fixtures");

const test = base.extend({
  workerPage: [async ({ browser }, use) => use(await browser.newPage()), { scope: "worker" }],
});

async function visit(page) {
  engineOf(page);
  await page.goto(`http://127.0.0.1:${process.env.PORT}`);
  await expect(page).toHaveTitle("Shop");
}

test("opens a worker's page @seam", ({ workerPage }) => visit(workerPage));

test("is new and writes before it takes a worker's page @seam", async ({ workerPage, request }) => {
  await request.post("/");
  await visit(workerPage);
});

test.describe("beforeAll", () => {
  let page;
  test.beforeAll(async ({ browser }) => void (page = await browser.newPage()));
  test.afterAll(() => page.close());
  test("shares a page", () => visit(page));
  test("is new and shares a page", () => visit(page));
});
