import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/motion.html");
});

test("moves to the next step", async ({ page }) => {
  await page.getByRole("button", { name: "Next" }).click();
  await expect(page.getByRole("heading", { name: "Payment" })).toBeVisible();
  await expect(page.getByRole("heading", { name: "Address" })).toBeHidden();
});

test("dismisses a note", async ({ page }) => {
  await page.getByRole("button", { name: "Dismiss Sale ends soon" }).click();
  await expect(page.getByText("Sale ends soon")).toBeHidden();
  await expect(page.getByRole("listitem")).toHaveCount(1);
});
