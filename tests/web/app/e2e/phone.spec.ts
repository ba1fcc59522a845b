import { expect, test } from "@playwright/test";

test("a phone is told apart, in each of its pages and contexts", async ({ page, browser }) => {
  await page.goto("/");
  await expect(page.getByText("Small screen")).toBeVisible();
  const second = await page.context().newPage();
  await second.goto("/");
  await expect(second.getByText("Small screen")).toBeVisible();
  const guest = await browser.newPage({ storageState: { cookies: [], origins: [] } });
  await guest.goto("/");
  await expect(guest).toHaveURL("/login");
  expect(guest.viewportSize()?.width).toBe(412);
  await guest.close();
});
