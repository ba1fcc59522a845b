import { selectors } from "@playwright/test";

import { expect, test } from "./site";

test("a handle lasts as long as its document", async ({ page, site }) => {
  await site.serve({ "/": "<p>x</p>" });
  const [element, object] = [await page.$("p"), await page.evaluateHandle(() => ({}))];
  const never = page.evaluate(() => new Promise(() => {})).catch(String);
  await page.evaluate("1");
  await page.reload();
  expect(await never).toContain("navigation");
  await expect(element!.click()).rejects.toThrow();
  await expect(object.jsonValue()).rejects.toThrow();
});

test("styles that need no layout, and scrolling that reads nothing", async ({ page }) => {
  await page.setContent("<style>p { color: red; --gap: 2px }</style><p>x</p>");
  await expect(page.locator("p")).toHaveCSS("color", "rgb(255, 0, 0)");
  await expect(page.locator("p")).not.toHaveCSS("--gap", /3/);
  expect(await page.$eval("p", (p) => window.getComputedStyle(p).fontWeight)).toBe("400");
  await page.evaluate(() => window.scrollTo(0, document.body.scrollHeight));
  await page.$eval("p", (p) => {
    p.scrollTop = p.scrollHeight;
  });
});

test("a locator handler clears the way", async ({ page }) => {
  await page.setContent(
    `<dialog><button onclick="parentNode.close()">OK</button></dialog><a>Go</a>`,
  );
  await page.$eval("dialog", (dialog) => dialog.showModal());
  let calls = 0;
  await page.addLocatorHandler(page.getByText("OK"), (button) => (calls++, button.click()));
  await page.getByText("Go").click();
  await expect(page.getByText("Go")).toBeVisible();
  expect(calls).toBe(1);
});

test("what `selectors` is told", async ({ page }) => {
  await selectors.register("tag", () => ({
    queryAll: (root: Element, name: string) => [...root.querySelectorAll(name)],
  }));
  selectors.setTestIdAttribute("title");
  await page.setContent("<p title=a>x</p>");
  await expect(page.locator("tag=p").and(page.getByTestId("a"))).toHaveText("x");
});

test.describe("strictSelectors", () => {
  test.use({ contextOptions: { strictSelectors: true } });

  test("makes selectors as strict as locators", async ({ page }) => {
    await page.setContent("<p>a</p><p>b</p>");
    await expect(page.click("p")).rejects.toThrow("strict mode violation");
    await expect(page.$("p")).rejects.toThrow("strict mode violation");
    expect(await page.textContent("p", { strict: false })).toBe("a");
  });
});
