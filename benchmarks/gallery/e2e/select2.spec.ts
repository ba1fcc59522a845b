import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/select2.html");
});

test("searches and picks", async ({ page }) => {
  await page.getByRole("combobox").click();
  await page.getByRole("searchbox").fill("ce");
  await expect(page.getByRole("option", { name: "Birch" })).toHaveCount(0);
  await page.getByRole("option", { name: "Cedar" }).click();
  await expect(page.locator("#tree")).toHaveText("Picked Cedar");
});
