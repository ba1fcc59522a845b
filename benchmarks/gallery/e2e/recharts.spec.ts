import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/recharts.html");
});

test("draws both series", async ({ page }) => {
  await expect(page.getByRole("listitem")).toHaveText(["Costs", "Sales"]);
  await expect(page.locator(".recharts-bar-rectangle")).toHaveCount(6);
});

test("narrows to the last two months", async ({ page }) => {
  await page.getByLabel("Last two months").check();
  await expect(page.getByRole("application").getByText("Jan")).toBeHidden();
  await expect(page.getByRole("application").getByText("Mar")).toBeVisible();
});
