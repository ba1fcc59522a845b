import { expect, test } from "@playwright/test";

const inBrowser = !process.env.VITEST;

test("red", () => {
  expect(inBrowser).toBe(false);
});

test("flaky", () => {
  expect(inBrowser && !test.info().retry).toBe(false);
});

test("skipped", () => {
  test.skip(inBrowser);
});

test.describe("in order", () => {
  const basket = [];

  test("fills", () => {
    basket.push("tea");
    expect(Number(inBrowser)).toBeLessThan(2);
  });

  test("needs the one before", () => {
    expect(basket).toEqual(["tea"]);
  });
});

for (const name of ["sound", 'broken $(it) "is"']) {
  test(`${name} in a loop`, () => {
    expect(inBrowser || name === "sound").toBe(true);
  });
}
