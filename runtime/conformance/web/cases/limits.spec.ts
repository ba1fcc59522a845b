import { errors, type Page, type Route } from "@playwright/test";

import { expect, test } from "./site";

const FORM = {
  "/": `<form method=post action=/save><select onchange="form.submit()"><option>a<option>b</select><button>Save</button></form>`,
};
const briefly = { timeout: 100 };

test("a click's limit covers the navigation that it starts", async ({ page, site }) => {
  await site.serve(FORM);
  await page.route("/save", () => {});
  const failure = await page.click("button", { timeout: 300 }).catch((error: Error) => error);
  expect(failure).toBeInstanceOf(errors.TimeoutError);
  expect(String(failure)).toContain("page.click: Timeout 300ms exceeded");
});

for (const [name, start] of Object.entries<(page: Page) => Promise<unknown>>({
  selectOption: (page) => page.selectOption("select", "b"),
  noWaitAfter: (page) => page.click("button", { noWaitAfter: true }),
})) {
  test(`later limits run during the navigation that ${name} leaves`, async ({ page, site }) => {
    await site.serve(FORM);
    let hold = (_route: Route): void => {};
    const held = new Promise<Route>((resolve) => (hold = resolve));
    await page.route("/save", (route) => hold(route));
    await start(page);
    const route = await held;
    await expect(page.locator("h1").waitFor(briefly)).rejects.toThrow("Timeout 100ms");
    await expect(page.waitForURL("/save", briefly)).rejects.toThrow("Timeout 100ms");
    await expect(expect(page.locator("button")).toBeVisible(briefly)).rejects.toThrow("Visible");
    await route.fulfill({ contentType: "text/html", body: "<h1>Saved</h1>" });
    await expect(page.locator("h1")).toHaveText("Saved");
  });
}

test("the page's limits come before the context's", async ({ page, context, site }) => {
  await site.serve(FORM);
  context.setDefaultTimeout(30);
  context.setDefaultNavigationTimeout(40);
  await expect(page.click("h1")).rejects.toThrow("Timeout 30ms");
  await expect(page.waitForURL("/x")).rejects.toThrow("Timeout 40ms");
  page.setDefaultTimeout(50);
  context.setDefaultTimeout(60);
  await expect(page.click("h1")).rejects.toThrow("Timeout 50ms");
  await expect(page.waitForURL("/x")).rejects.toThrow("Timeout 50ms");
  page.setDefaultNavigationTimeout(70);
  await expect(page.waitForURL("/x")).rejects.toThrow("Timeout 70ms");
});

test("a dialog holds a click until it is answered", async ({ page }) => {
  await page.setContent(`<a onclick="alert(1)">a</a><b onclick="title = confirm(2)">b</b>`);
  const alerted = page.waitForEvent("dialog");
  let isDone = false;
  const click = page.click("a").then(() => (isDone = true));
  const alert = await alerted;
  await new Promise((resolve) => setTimeout(resolve, 100));
  expect(isDone).toBe(false);
  await Promise.all([alert.dismiss(), click]);
  await Promise.all([
    page.waitForEvent("dialog").then((dialog) => dialog.accept()),
    page.click("b"),
  ]);
  await expect(page.locator("b")).toHaveAttribute("title", "true");
});
