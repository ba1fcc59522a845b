import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/radix.html");
});

test("changes the visibility", async ({ page }) => {
  await page.getByRole("combobox", { name: "Visibility" }).click();
  await page.getByRole("option", { name: "Public" }).click();
  await expect(page.getByRole("combobox", { name: "Visibility" })).toHaveText("Public");
  await expect(page.getByRole("listbox")).toBeHidden();
});

test("cancelling keeps the project", async ({ page }) => {
  await page.getByRole("button", { name: "Actions" }).click();
  await page.getByRole("menuitem", { name: "Archive" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("alertdialog")).toBeHidden();
  await expect(page.getByRole("heading", { name: "Archived project" })).toBeHidden();
});
