import { test as base } from "@playwright/test";

export const test = base.extend({
  async page({ page }, use) {
    await page.route("**/api/*", (route) => route.fulfill({ body: "" }));
    await page.goto("/");
    await use(page);
  },
});
export const { expect } = test;

export async function send(page, button) {
  await page.click(button);
  await expect(page.locator("#status")).toHaveText("Sent");
}
