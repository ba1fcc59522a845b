import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/react-aria.html");
});

test("adds a stop", async ({ page }) => {
  await page.getByRole("combobox", { name: "Town" }).pressSequentially("Ber");
  await expect(page.getByRole("option")).toHaveText(["Bergen", "Bern"]);
  await page.getByRole("option", { name: "Bern" }).click();
  await expect(page.getByRole("row", { name: "Bern" })).toBeVisible();
});

test("removes a stop", async ({ page }) => {
  await page.getByRole("button", { name: "Remove Oslo" }).click();
  await expect(page.getByRole("row", { name: "Oslo" })).toHaveCount(0);
  await expect(page.getByRole("row", { name: "Turku" })).toBeVisible();
});
