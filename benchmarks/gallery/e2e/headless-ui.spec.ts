import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/headless-ui.html");
});

test("opens a dialog from a menu", async ({ page }) => {
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await expect(page.getByRole("heading", { name: "Your name" })).toBeVisible();
  await page.getByRole("textbox", { name: "Name" }).fill("Ada");
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("heading", { name: "Your name" })).toBeHidden();
});

test("a guest cannot delete", async ({ page }) => {
  await page.getByRole("button", { name: "Account" }).click();
  await expect(page.getByRole("menuitem", { name: "Delete" })).toHaveCount(0);
});
