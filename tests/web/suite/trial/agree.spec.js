const { expect } = require("@playwright/test");
const { test } = require("../fixtures");

test("agrees", async ({ page }) => {
  await page.getByLabel("Name").fill("Ada");
  await page.getByRole("button", { name: "Greet" }).click();
  await expect(page.getByTestId("greeting")).toHaveText("Hello Ada");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("heading").first()).toHaveText("Saved");
});

test("types something else on each engine", async ({ page, engine }) => {
  await page.getByLabel("Name").fill(engine);
});
