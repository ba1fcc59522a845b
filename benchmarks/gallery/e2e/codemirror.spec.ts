import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/codemirror.html");
});

test("formats the settings", async ({ page }) => {
  await page.getByRole("button", { name: "Format" }).click();
  await expect(page.locator(".cm-line")).toHaveText(["{", '"port": 80', "}"]);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("reports broken JSON", async ({ page }) => {
  await page.getByRole("textbox", { name: "Settings" }).fill("port = 80");
  await page.getByRole("button", { name: "Format" }).click();
  await expect(page.getByRole("alert")).toHaveText("Not valid JSON");
});
