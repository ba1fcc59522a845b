import { test as base, type Page } from "@playwright/test";

export class Counter {
  constructor(readonly page: Page) {}
  async add() {
    await this.page.getByRole("button", { name: "Add" }).click();
  }
}

export const test = base.extend<{ counter: Counter }>({
  counter: async ({ page }, use) => {
    await page.goto("/");
    await use(new Counter(page));
  },
});
export { expect } from "@playwright/test";
