import { expect, test } from "./fixtures";

test.describe("cart", () => {
  test("sums", async ({ shop }) => {
    await shop.open();
    await shop.add(4, { count: 2, timeout: 500 });
    await shop.add(3);
    await shop.expectTotal(11);
  await expect(await shop.receipt()).toMatchSnapshot("sum.txt");
  });

  test("empties", async ({ shop }) => {
    await shop.add(3);
    await shop.pay("coupon", { tip: 2 });
    await shop.settle();
    await shop.expectEmpty();
  });

  test("notifies", async ({ shop }) => {
    await shop.add(3);
    await shop.expectNotice("Added 1");
  });
});
