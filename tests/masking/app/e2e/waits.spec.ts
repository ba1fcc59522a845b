import { test } from "@playwright/test";

test("waits", async ({ page }) => {
  await page.goto("/");
  await page.getByLabel("Your code").fill(process.env.E2E_PASSWORD!);
  await page.goto("/wait");
});
