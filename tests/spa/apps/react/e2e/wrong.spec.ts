// Each of these fails in a browser, and must not pass once migrated.
import { test } from "@pages/notes";
import { expect } from "@playwright/test";

test("an assertion inside a route", async ({ page }) => {
  await page.route("**/api/sync", async (route) => {
    await route.fulfill({ json: {} });
    expect(route.request().method()).toBe("PUT");
  });
  await page.goto("/sync");
  await page.getByRole("button", { name: "Sync" }).click();
  await expect(page.getByRole("status")).toContainText("200");
});

test("a wait that is shorter than the app's timer", async ({ page, notes }) => {
  await notes.add("milk");
  await expect(page.getByRole("status")).toBeHidden({ timeout: 500 });
});

test("a wait that is longer than the test's timeout", async ({ page }) => {
  await page.goto("/");
  test.setTimeout(3000);
  await page.waitForTimeout(6000);
});

test("an element that the viewport hides", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByText("Menu")).toBeVisible({ timeout: 500 });
});
