import { expect, test } from "./fixtures";

test("pays by cheque", async ({ shop }) => {
  await shop.pay("cheque");
  expect(await shop.total()).toBe(0);
});

test("prints", async ({ shop }) => {
  await shop.print();
  expect(await shop.total()).toBe(0);
});

test("wraps", async ({ shop }) => {
  await shop.wrap();
  expect(await shop.total()).toBe(0);
});

test.skip("refunds", async ({ shop }) => {
  expect(await shop.total()).toBe(0);
});
