import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/react-select.html");
});

test("adds and removes toppings", async ({ page }) => {
  await page.getByRole("combobox").fill("oli");
  await page.getByRole("option", { name: "Olives" }).click();
  await page.getByRole("combobox").fill("bas");
  await page.keyboard.press("Enter");
  await expect(page.getByTestId("order")).toHaveText("Olives, Basil");
  await page.getByRole("button", { name: "Remove Olives" }).click();
  await expect(page.getByTestId("order")).toHaveText("Basil");
});

test("does not offer what is sold out", async ({ page }) => {
  await page.getByLabel("Toppings").click();
  await expect(page.getByRole("option", { name: "Truffle" })).toBeDisabled();
});
