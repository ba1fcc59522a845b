const { expect } = require("@playwright/test");
const { test } = require("../fixtures");

test("fails only on the emulator @seam", async ({ engine }) => {
  console.log(`printed on the ${engine}`);
  expect(engine).toBe("browser");
});

test("fails softly on the emulator", async ({ page, engine }) => {
  const title = engine === "browser" ? "Shop" : "Other";
  await expect.soft(page).toHaveTitle(title, { timeout: engine === "browser" ? 60_000 : 1 });
});

test("catches a gap", async ({ page }) => {
  try {
    await page.getByRole("heading").boundingBox();
  } catch {
    test.fail();
  }
});

test("skips itself on the emulator", async ({ engine }) => {
  test.skip(engine === "emulator");
});

test("expects to fail on the emulator", async ({ engine }) => {
  test.fail(engine === "emulator");
  expect(engine).toBe("browser");
});

test.describe.serial("serial", () => {
  let count = 0;
  test("starts a group @seam", () => expect(++count).toBe(1));
  test("sends a group back @seam", ({ engine }) =>
    expect([++count, engine]).toEqual([2, "browser"]));
  test("ends a group @seam", () => expect(++count).toBe(3));
});

test.describe.serial("partly proven", () => {
  test("is proven in a group", () => {});
  test("is new in a group", () => {});
});
