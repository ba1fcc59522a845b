import { expect, test as setup } from "@playwright/test";

setup("signs in", async ({ page }) => {
  await page.goto("/");
  await page.getByLabel("Password").fill(process.env.NOTES_PASSWORD ?? "");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("heading")).toHaveText("Notes");
  await page.context().storageState({ path: ".auth/user.json" });
});
