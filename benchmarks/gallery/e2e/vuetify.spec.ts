import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/vuetify.html");
});

test("searches by port", async ({ page }) => {
  await page.getByRole("textbox", { name: "Search" }).fill("Porto");
  await expect(page.getByRole("cell", { name: "Ada" })).toBeHidden();
  await expect(page.getByRole("cell", { name: "Alan" })).toBeVisible();
});

test("changes the shift", async ({ page }) => {
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("dialog").getByText("Day").click();
  await page.getByRole("option", { name: "Night" }).click();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByTestId("shift")).toHaveText("Night shift");
});
