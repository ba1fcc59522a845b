import { expect, test } from "@playwright/test";

test("greets", async ({ page }) => {
  await page.route("**/api/user", (route) => route.fulfill({ json: { name: "Ada" } }));
  await page.goto("/");
  await page.getByRole("button", { name: "Greet" }).click();
  await expect(page.getByRole("status")).toHaveText("Hello, Ada");
});
