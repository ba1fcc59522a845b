import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/element-plus.html");
});

test("creates an urgent ticket", async ({ page }) => {
  await page.getByLabel("Title").fill("Leak");
  await page.locator(".el-select").click();
  await page.getByRole("option", { name: "High" }).click();
  await page.getByRole("button", { name: "Create" }).click();
  await expect(page.getByRole("alert")).toHaveText("Ticket created");
  await expect(page.getByRole("row", { name: "Leak" })).toContainText("High");
});

test("needs a title", async ({ page }) => {
  await page.getByRole("button", { name: "Create" }).click();
  await expect(page.getByText("Give a title")).toBeVisible();
  await expect(page.getByRole("cell", { name: "Low" })).toHaveCount(0);
});
