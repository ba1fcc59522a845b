import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/turbo.html");
});

test("likes after following a link", async ({ page }) => {
  await page.getByRole("link", { name: "Next" }).click();
  await page.getByRole("button", { name: "Like" }).click();
  await expect(page.getByRole("status")).toHaveText("1");
});
