import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/mantine.html");
});

test("a team has ten seats at most", async ({ page }) => {
  await page.getByRole("tab", { name: "Billing" }).click();
  await expect(page.getByRole("button", { name: "Help" })).toBeHidden();
  await page.getByRole("combobox", { name: "Plan" }).click();
  await page.getByRole("option", { name: "Team" }).click();
  await page.getByLabel("Seats").fill("25");
  await page.getByLabel("Seats").blur();
  await expect(page.getByRole("status")).toHaveText("Team for 10");
});

test("opens and closes the drawer", async ({ page }) => {
  await page.getByRole("button", { name: "Help" }).click();
  await expect(page.getByRole("dialog", { name: "Support" })).toContainText("Write to us");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
});
