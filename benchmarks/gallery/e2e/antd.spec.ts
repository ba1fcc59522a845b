import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/antd.html");
});

test("adds a part once it has a name", async ({ page }) => {
  await page.getByRole("button", { name: "New part" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Give a name")).toBeVisible();
  await page.getByLabel("Name").fill("Screws");
  await page.getByLabel("Store").click();
  await page.getByTitle("South").click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("row", { name: "Screws" })).toContainText("South");
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("deletes one part", async ({ page }) => {
  await page.getByRole("row", { name: "Bolts" }).getByRole("button", { name: "Delete" }).click();
  await page.getByRole("button", { name: "OK" }).click();
  await expect(page.getByRole("row", { name: "Bolts" })).toHaveCount(0);
  await expect(page.getByRole("row", { name: "Nuts" })).toBeVisible();
});
