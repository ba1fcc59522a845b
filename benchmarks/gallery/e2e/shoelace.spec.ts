import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/shoelace.html");
});

test("books a room", async ({ page }) => {
  await page.getByRole("textbox", { name: "Who" }).fill("Ada");
  await page.locator("sl-select").click();
  await page.getByRole("option", { name: "South" }).click();
  await page.getByRole("button", { name: "Book" }).click();
  await expect(page.locator("#booking")).toHaveText("Ada/s");
});

test("opens and closes a dialog", async ({ page }) => {
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.getByRole("button", { name: "About" }).click();
  await expect(page.getByRole("dialog", { name: "The house" })).toBeVisible();
  await page.getByRole("button", { name: "Close" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
});
