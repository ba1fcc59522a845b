const { expect, test } = require("@playwright/test");

test.beforeEach(async ({ page }) => {
  await page.goto("/");
  await page.getByLabel("Task").fill("Water the plants");
  await page.getByRole("button", { name: "Add" }).click();
});

test("adds a task", async ({ page }) => {
  await expect(page.getByRole("listitem")).toHaveText(["Water the plants"]);
  await expect(page.getByLabel("Task")).toBeEmpty();
});

test("keeps tasks after a reload", async ({ page }) => {
  await page.reload();
  await expect(page.getByRole("listitem")).toHaveText(["Water the plants"]);
});

test("shows the list below the form", async ({ page }) => {
  const form = await page.locator("form").boundingBox();
  const list = await page.getByRole("list").boundingBox();
  expect(list.y).toBeGreaterThan(form.y);
});
