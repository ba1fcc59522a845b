const playwright = require("@playwright/test");
const { test } = require("../fixtures");

const { expect } = playwright;

test("acts and asserts @seam", async ({ page }) => {
  await page.getByLabel("Name").fill("Ada");
  await page.getByRole("checkbox", { name: "Gift" }).check();
  await page.getByRole("button", { name: "Greet" }).click();
  await expect(page.getByTestId("greeting")).toHaveText("Hello Ada");
  await test.expect(page.locator("h1", { hasText: "Shop" })).toBeVisible();
  await expect.soft(page.getByText("Saved")).not.toBeVisible();
  await expect(page).toHaveTitle("Shop");
  await expect.poll(() => page.getByRole("button").count()).toBe(2);
  await expect(() => expect(page.getByLabel("Gift")).toBeChecked()).toPass();
  await expect(await page.request.get("/")).toBeOK();
});

test("is new @seam", async ({ page }) => {
  await expect(page).toHaveURL("/");
});

test.skip("is always skipped", async () => {});

test("extends expect @seam", async ({ page }) => {
  const matchers = {
    async toSay(locator, text) {
      await expect(locator).toHaveText(text);
      return { pass: true, message: () => "" };
    },
  };
  const extended = expect.extend(matchers) ?? expect;
  await extended(page.getByRole("heading")).toSay("Shop");
  await extended(page.getByRole("heading")).toHaveText("Shop");
});

test("configures and merges expect", async ({ page }) => {
  const toBeOdd = (number) => ({ pass: number % 2 === 1, message: () => "" });
  const merged = playwright.mergeExpects(expect.extend({ toBeOdd }), expect);
  merged(1).toBeOdd();
  await merged(page.getByRole("heading")).toBeVisible();
  const hasty = expect.configure({ timeout: 7 });
  const missing = hasty(page.getByText("Nothing")).toBeVisible();
  await expect(missing).rejects.toThrow(/Timeout: +7ms/);
});

const other = playwright.test.extend({ name: "Shop" });
(playwright.mergeTests?.(test, other) ?? test)("merges tests", async ({ page }) => {
  await expect(page).toHaveTitle("Shop");
});

test("outlives the page's own errors", async ({ page }) => {
  const error = page.waitForEvent("pageerror");
  await page.evaluate(() => void Promise.reject(new Error("of the app")));
  expect((await error).message).toBe("of the app");
});

test("keeps our flags from what it starts", () => {
  expect(`${process.execArgv} ${process.env.NODE_OPTIONS}`).not.toContain("--require");
});

playwright.test("skips itself before it looks", async () => {
  test.skip();
});
