import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/tanstack-virtual.html");
});

test("finds a parcel", async ({ page }) => {
  await expect(page.getByText("Parcel 1", { exact: true })).toBeVisible();
  await page.getByLabel("Search").fill("432");
  await expect(page.getByRole("listitem")).toHaveText(["Parcel 432"]);
});

test("removes a parcel", async ({ page }) => {
  await page.getByRole("button", { name: "Remove third" }).click();
  await expect(page.getByText("Parcel 3", { exact: true })).toBeHidden();
});
