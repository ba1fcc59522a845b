import { expect, send, test } from "./shop.js";

const inBrowser = !process.env.VITEST;

test("times, ids and ports", { tag: "@quick" }, async ({ page }) => {
  await expect(page.locator("#order")).toContainText("Order");
  expect(page.url()).toContain("localhost");
  await send(page, "#save");
});

test("retries", async ({ page }) => {
  let tries = inBrowser ? 0 : 2;
  await expect(async () => {
    await page.locator("#total").click();
    expect(++tries).toBe(3);
  }).toPass({ intervals: [1] });
  for (tries = inBrowser ? 0 : 2; tries < 3; tries++) {
    try {
      expect(tries).toBe(2);
    } catch {
      continue;
    }
  }
});

test("another text", async ({ page }) => {
  await expect(page.locator("#total")).toHaveText(/Total \d+/);
});

test("another value", async ({ page }) => {
  expect((await page.locator("#total").textContent()).length).toBeGreaterThan(1);
});

test("another element", async ({ page }) => {
  await page.getByRole("button", { name: "Remove" }).first().click();
});

test("a skipped assertion", async ({ page }) => {
  if (await page.getByText("Offer").isVisible()) {
    await expect(page.locator("#total")).toBeVisible();
  }
});

test("another line", async () => {
  if (inBrowser) {
    expect(1).toBe(1);
  } else {
    expect(1).toBe(1);
  }
});

test("another request", async ({ page }) => {
  await send(page, "#pay");
});

test("an uncaught error", async ({ page }) => {
  await page.locator("#crash").click();
  await expect(page.locator("#status")).toHaveText("Clicked");
});

test("a listener that is never called", async ({ page }) => {
  page.on("dialog", async (dialog) => {
    expect(dialog.message()).toBe("Sure?");
    await dialog.accept();
  });
  await page.locator("#ask").click();
});
