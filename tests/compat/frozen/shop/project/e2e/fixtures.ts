import { test as base, expect } from "@playwright/test";
import { startShop } from "../src/shop";

export class Shop {
  app = startShop();
  async open() {}
  async add(price: number, { count = 1 }: { count?: number; timeout?: number } = {}) {
    this.app.add(price, count);
  }
  async total() {
    return this.app.total();
  }
  async receipt() {
    return this.app.receipt();
  }
  async pay(method: string, { tip = 0 }: { tip?: number } = {}) {
    this.app.checkOut(method.toUpperCase(), { tip });
  }
  async expectNotice(text: string) {
    expect(this.app.notices).toContain(text);
  }
  async expectTotal(total: number) {
    expect(this.app.total()).toBe(total);
  }
  async expectEmpty() {
    expect(this.app.total()).toBe(0);
  }
  async settle() {}
  async print() {}
  async wrap() {}
  async unmapped() {}
}

export const test = base.extend<{ shop: Shop }>({
  shop: async ({}, use) => {
    await use(new Shop());
  },
});
export { expect };
