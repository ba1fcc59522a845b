import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/d3.html");
});

test("shows the value under the pointer", async ({ page }) => {
  await page.getByRole("img", { name: "Wed" }).hover();
  await expect(page.getByRole("status")).toHaveText("9 mm");
});

test("drops the dry days", async ({ page }) => {
  await expect(page.locator("rect")).toHaveCount(3);
  await page.getByLabel("Wet days only").check();
  await expect(page.getByRole("img", { name: "Tue" })).toBeHidden();
});
