const { expect, test } = require("@playwright/test");

test.beforeEach(async ({ page }) => {
  await page.route("**/api/products", (route) => route.fulfill({ json: ["Tea", "Rice"] }));
  await page.goto("./");
});

test("starts from the project's storage state and device", async ({ page }) => {
  await expect(page.getByRole("heading")).toHaveText("Welcome, kim");
  await expect(page.getByText("Filters")).toBeAttached();
  await expect(page.getByText("Filters")).toBeHidden();
  await expect(page.getByRole("contentinfo")).toHaveText("production");
});

test("lists what the API gives", async ({ page }) => {
  await expect(page.getByRole("listitem")).toHaveText(["Tea", "Rice"]);
});

test("routes by the hash", async ({ page }) => {
  await page.getByRole("link", { name: "Cart" }).click();
  await expect(page).toHaveURL(/shop\/#\/cart$/);
  await expect(page.getByText("Your cart is empty")).toBeVisible();
  await page.goBack();
  await expect(page.getByText("Your cart is empty")).toBeHidden();
  await page.goto("./#/cart");
  await expect(page.getByText("Your cart is empty")).toBeVisible();
});
