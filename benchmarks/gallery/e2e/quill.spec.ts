import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/quill.html");
});

test("posts once", async ({ page }) => {
  await page.locator(".ql-editor").fill("Hello all");
  await page.getByRole("button", { name: "Post" }).click();
  await expect(page.getByRole("article")).toHaveText("Hello all");
  await expect(page.getByRole("button", { name: "Post" })).toBeDisabled();
});

test("writes in italics", async ({ page }) => {
  await page.locator(".ql-editor").click();
  await page.getByRole("button", { name: "italic" }).click();
  await page.keyboard.type("Aside");
  await expect(page.locator(".ql-editor em")).toHaveText("Aside");
});
