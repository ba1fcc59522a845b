const http = require("node:http");
const { expect } = require("@playwright/test");
const { test } = require("../fixtures");

test("posts a form with a random token", async ({ page }) => {
  const field = `<input type="hidden" name="csrf_token" value="x${Math.random().toString(36)}">`;
  await page.locator("form").evaluate((form, html) => (form.innerHTML += html), field);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("heading")).toHaveText("Saved");
});

test("types a random word", async ({ page }) => {
  await page.getByLabel("Name").fill(`w${Math.random().toString(36).slice(2)}`);
});

test("fills a field whose random id may look numbered", async ({ page, engine }) => {
  const id = `ui-${engine === "browser" ? "7" : "x"}${Math.random().toString(36).slice(2)}`;
  await page.locator("form").evaluate((form, html) => (form.innerHTML += html), `<input id="${id}" title="Seats">`);
  await page.getByTitle("Seats").fill("2");
});

test("sleeps", async ({ page }) => {
  for (let count = 0; count < 2; count++) await page.waitForTimeout(600);
});

test("fails on the emulator", ({ engine }) => expect(engine).toBe("browser"));

test.describe.serial("group", () => {
  test("waits for another", () => {});
  test("measures", ({ page }) => page.getByRole("heading").boundingBox());
});

test.skip("is skipped", () => {});

test("is expected to fail", () => {
  test.fail();
  expect(1).toBe(2);
});

test("fails in the browser", ({ engine }) => expect(engine).toBe("emulator"));

// Both names lead to this suite's own server, though the network rule takes them for other hosts.
test("is cut off in the page", ({ page }) =>
  page.goto(`http://[::ffff:7f00:1]:${process.env.PORT}`));

test("is cut off in Node", async () => {
  const lookup = (_host, _options, found) => found(null, [{ address: "127.0.0.1", family: 4 }]);
  const options = { host: "shop.test", port: process.env.PORT, lookup };
  await new Promise((resolve, reject) => http.get(options, resolve).on("error", reject));
});
