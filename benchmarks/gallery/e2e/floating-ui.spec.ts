import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/floating-ui.html");
});

test("shows a tooltip while hovering", async ({ page }) => {
  await page.getByRole("button", { name: "Sync" }).hover();
  await expect(page.getByRole("tooltip")).toHaveText("Last synced at noon");
  await page.getByRole("heading").hover();
  await expect(page.getByRole("tooltip")).toBeHidden();
});

test("a click outside closes the popover", async ({ page }) => {
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByLabel("Email")).toBeFocused();
  await page.getByText("Report").click();
  await expect(page.getByRole("dialog")).toBeHidden();
});
