import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/jquery.html");
});

test("counts the visible rows", async ({ page }) => {
  await page.getByLabel("Filter").fill("El");
  await expect(page.getByText("Oak")).toBeHidden();
  await expect(page.getByRole("status")).toHaveText("2 shown");
});

test("slides help open and shut", async ({ page }) => {
  await page.getByRole("button", { name: "Help" }).click();
  await expect(page.getByText("Ask at the desk")).toBeVisible();
  await page.getByRole("button", { name: "Help" }).click();
  await expect(page.getByText("Ask at the desk")).toBeHidden();
});
