const { test: base } = require("@playwright/test");

let left;
base("leaves a page open", async ({ browser }) => void (left = await browser.newPage()));
base("borrows that page", () => left.goto("/"));

const test = base.extend({
  kept: [
    async ({ browser }, use) => {
      const page = await browser.newPage();
      await use(page);
      await page.locator("body").boundingBox();
    },
    { scope: "worker" },
  ],
});

test("needs a browser in its worker's teardown", ({ kept }) => void kept);
