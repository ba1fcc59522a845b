import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/jquery-validation.html");
});

test("refuses an empty form", async ({ page }) => {
  await page.getByRole("button", { name: "Join" }).click();
  await expect(page.getByText("This field is required.")).toBeVisible();
  await expect(page.getByText("Welcome")).toBeHidden();
});

test("accepts a good address", async ({ page }) => {
  await page.getByLabel("Email").fill("a@example.test");
  await page.getByRole("button", { name: "Join" }).click();
  await expect(page.getByRole("status")).toHaveText("Welcome");
});
