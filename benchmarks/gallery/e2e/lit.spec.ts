import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/lit.html");
});

test("adds a chore", async ({ page }) => {
  await expect(page.getByRole("heading", { name: "Chores" })).toBeVisible();
  await page.getByLabel("New chore").fill("Sweep");
  await page.getByLabel("New chore").press("Enter");
  await expect(page.getByRole("status")).toHaveText("Added Sweep");
  await expect(page.getByText("Nothing to do")).toBeHidden();
  await expect(page.getByRole("listitem")).toHaveText(["Sweep"]);
});
