import type { Page } from "@playwright/test";

import { expect, test } from "../cases/site";

const unknown = { later: false } as object;
const USES: Record<string, (page: Page) => Promise<unknown>> = {
  "with scrollY": (page) => page.evaluate(() => (scrollTo(0, 1), scrollY)),
  "with scrollTop": (page) => page.$eval("p", (p) => (p.scrollTop = p.scrollHeight)),
  "with scrollHeight": async (page) => {
    await page.$eval("p", (p) => (p.scrollTo(0, p.scrollHeight), 1)).then(String);
  },
  "The computed width": (page) => page.$eval("p", (p) => getComputedStyle(p).width),
  "The computed height": (page) => expect(page.locator("p")).not.toHaveCSS("height", "0px"),
  toBeInViewport: (page) => expect(page.locator("p")).toBeInViewport(),
  '"later" of matcher.toBeVisible': (page) => expect(page.locator("p")).toBeVisible(unknown),
  '"later" of expect.configure': (page) => expect.configure(unknown)(page).toHaveTitle(""),
};

for (const [text, use] of Object.entries(USES)) {
  test(`fails with ${text}: even if it is caught`, async ({ page }) => {
    await page.setContent("<p>x</p>");
    await (async () => use(page))().catch(() => {});
  });
}
