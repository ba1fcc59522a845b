import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/react-datepicker.html");
});

test("picks a day of the next month", async ({ page }) => {
  await page.getByLabel("Departure").click();
  await page.getByRole("button", { name: "Next Month" }).click();
  await page.getByLabel("Choose Tuesday, April 15th, 2025").click();
  await expect(page.getByLabel("Departure")).toHaveValue("04/15/2025");
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("offers no day before the arrival", async ({ page }) => {
  await page.getByLabel("Departure").click();
  await expect(page.getByLabel("March 5th, 2025")).toBeDisabled();
});
