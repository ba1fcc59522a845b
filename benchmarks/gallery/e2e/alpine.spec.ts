import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/alpine.html");
});

test("adds each tag once", async ({ page }) => {
  await page.getByRole("button", { name: "Tags" }).click();
  for (const tag of ["work", "home"]) {
    await page.getByLabel("Tag").fill(tag);
    await page.getByLabel("Tag").press("Enter");
  }
  await expect(page.getByRole("listitem")).toHaveText(["work", "home"]);
});

test("closes on a click outside", async ({ page }) => {
  await page.getByRole("button", { name: "Tags" }).click();
  await expect(page.getByLabel("Tag")).toBeVisible();
  await page.getByRole("heading", { name: "Notes" }).click();
  await expect(page.getByLabel("Tag")).toBeHidden();
});
