import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/flatpickr.html");
});

test("picks a day", async ({ page }) => {
  await page.getByLabel("Delivery").click();
  await page.getByLabel("March 14, 2025").click();
  await expect(page.getByLabel("Delivery")).toHaveValue("2025-03-14");
  await expect(page.getByLabel("March 14, 2025")).toBeHidden();
});

test("does not deliver on Sundays", async ({ page }) => {
  await page.getByLabel("Delivery").click();
  await page.getByLabel("March 16, 2025").click();
  await expect(page.getByLabel("Delivery")).toHaveValue("2025-03-10");
});
