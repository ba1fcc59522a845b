const { expect, test } = require("@playwright/test");

test("asks a guest to sign in", async ({ page }) => {
  await page.goto("./");
  await expect(page.getByRole("heading")).toHaveText("Sign in");
});
