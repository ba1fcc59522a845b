import { expect, test } from "@playwright/test";

const sleep = (milliseconds: number) =>
  new Promise<void>((resolve) => setTimeout(resolve, milliseconds));

test.describe("what a test leaves behind", () => {
  test("fails: an assertion that is not awaited", async ({ page }) => {
    await page.setContent("<p>x</p>");
    void expect(page.getByRole("alert")).toBeVisible();
  });

  test("fails: an event that is not awaited", async ({ page }) => {
    await page.setContent("<p>x</p>");
    void page.waitForEvent("dialog");
    await page.locator("p").click();
  });

  test("fails with stray: a rejection on the last line", async ({ page }) => {
    await page.setContent("<p>x</p>");
    void Promise.reject(new Error("stray"));
  });

  test("fails with from a timer: an exception stops a test that waits", async () => {
    test.setTimeout(0);
    setTimeout(() => {
      throw new Error("from a timer");
    });
    await new Promise(() => {});
  });

  test("a wait that is caught, or a poll, does no harm", async ({ page }) => {
    await page.setContent("<p>x</p>");
    await Promise.race([page.getByRole("alert").waitFor(), page.locator("p").waitFor()]);
    page.waitForEvent("dialog").catch(() => {});
    void expect.poll(() => 1).toBe(2);
  });

  test("nor to the next test", () => sleep(150));
});

const timed = test.extend<{ slow: void; hasty: void; lingering: void }, { slowWorker: void }>({
  slow: [({}, use) => sleep(1500).then(use), { timeout: 30_000 }],
  slowWorker: [({}, use) => sleep(1500).then(use), { scope: "worker" }],
  hasty: [({}, use) => sleep(1000).then(use), { timeout: 50 }],
  lingering: [({}, use) => use().then(() => sleep(1000)), { timeout: 50 }],
});

test.describe("a fixture's own timeout", () => {
  test.describe.configure({ timeout: 1400 });
  timed("is not the test's", ({ slow: _slow, slowWorker: _slowWorker }) => {});
  timed('fails with Fixture "hasty" timeout of 50ms: in set-up', ({ hasty: _hasty }) => {});
  timed('fails with Fixture "lingering" timeout of 50ms: in teardown', ({ lingering: _ }) => {});
});

test.describe("hooks take the fixtures of their test", () => {
  const order: string[] = [];
  const automatic = test.extend<object, { started: void }>({
    started: [({}, use) => (order.push("fixture"), use()), { scope: "worker", auto: true }],
  });
  test.beforeAll(() => void order.push("beforeAll"));
  automatic("an automatic worker fixture starts before beforeAll", () => {
    expect(order).toEqual(["fixture", "beforeAll"]);
  });
});
