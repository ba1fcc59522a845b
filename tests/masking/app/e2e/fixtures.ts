import { test as base } from "@playwright/test";

export const test = base.extend({
  async page({ page }, use) {
    await page.goto("/");
    await use(page);
  },
});
export const { expect } = test;
