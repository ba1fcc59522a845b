import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/bootstrap.html");
});

test("asks before signing out", async ({ page }) => {
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page.getByRole("dialog")).toBeFocused();
  await page.getByRole("button", { name: "Stay" }).click();
  await expect(page.getByText("Leave now?")).toBeHidden();
});

test("shows one answer at a time", async ({ page }) => {
  await page.getByRole("button", { name: "Returns" }).click();
  await expect(page.getByText("Free for a month")).toBeVisible();
  await expect(page.getByText("Within two days")).toBeHidden();
});
