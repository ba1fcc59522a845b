import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/tiptap.html");
});

test("counts characters", async ({ page }) => {
  await page.getByRole("textbox", { name: "Comment" }).fill("Looks good");
  await expect(page.getByRole("status")).toHaveText("10 characters");
});

test("makes the selection bold", async ({ page }) => {
  const editor = page.getByRole("textbox", { name: "Comment" });
  await editor.click();
  await page.keyboard.type("Urgent");
  await page.keyboard.press("ControlOrMeta+a");
  await page.getByRole("button", { name: "Bold" }).click();
  await expect(editor.locator("strong")).toHaveText("Urgent");
});
