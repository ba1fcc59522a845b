import { expect, test } from "../cases/site";

test("fails with Reading a screenshot: two of them are compared", async ({ page }) => {
  expect(await page.screenshot()).toEqual(await page.screenshot());
});

test("fails with Reading the page's coverage: its entries are checked", async ({ page }) => {
  await page.coverage.startJSCoverage();
  for (const { url } of await page.coverage.stopJSCoverage()) expect(url).not.toContain("admin");
});

test("fails with The option recordHar: whatever its value", async ({ browser }) => {
  await browser.newContext({ recordHar: null as never });
});

test("fails with A locator in a hidden frame: its content would count as visible", async ({
  page,
}) => {
  await page.setContent(`<iframe hidden srcdoc="<p>Text"></iframe>`);
  await expect(page.frameLocator("iframe").getByText("Text")).toBeVisible();
});

test("fails with /api: 503: a failure lists the requests that failed", async ({ page, site }) => {
  await site.serve({ "/": "<script>fetch('/api')</script>", "/api": { status: 503 } });
  await expect(page.getByRole("list")).toBeVisible({ timeout: 200 });
});
