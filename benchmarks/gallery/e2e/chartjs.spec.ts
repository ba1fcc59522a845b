import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/chartjs.html");
});

test("shows the chart", async ({ page }) => {
  await expect(page.getByRole("img", { name: "Sales chart" })).toBeVisible();
});

test("adds a week", async ({ page }) => {
  await page.getByRole("button", { name: "Add week" }).click();
  await expect(page.getByRole("status")).toHaveText("3 weeks, 12 sold");
});
