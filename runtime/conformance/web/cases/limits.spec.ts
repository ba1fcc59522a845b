import { errors } from "@playwright/test";

import { expect, test } from "./site";

const SLOW = {
  "/": `<form method=post action=/save><select onchange="form.submit()"><option>a<option>b</select><button>Save</button></form>`,
  "POST /save": { body: "<h1>Saved</h1>", delay: 1200 },
};
const briefly = { timeout: 200 };

test("limits run during a navigation", async ({ page, site }) => {
  await site.serve(SLOW);
  const failure = await page.click("button", briefly).catch((error: Error) => error);
  expect(failure).toBeInstanceOf(errors.TimeoutError);
  expect(String(failure)).toContain("page.click: Timeout 200ms exceeded");
  await expect(page.locator("h1").waitFor(briefly)).rejects.toThrow("Timeout 200ms");
  await expect(expect(page.locator("button")).toBeVisible(briefly)).rejects.toThrow("toBeVisible");
  await expect(page.locator("h1")).toHaveText("Saved");
});

test("only some actions wait for the navigation that they start", async ({ page, site }) => {
  await site.serve(SLOW);
  await page.selectOption("select", "b");
  await expect(page.waitForURL("/save", briefly)).rejects.toThrow("Timeout 200ms");
  await page.goto("/");
  await page.click("button", { noWaitAfter: true, timeout: 1000 });
  await expect(expect(page).toHaveURL("/save", briefly)).rejects.toThrow("toHaveURL");
});

test("the page's limits come before the context's", async ({ page, context, site }) => {
  await site.serve(SLOW);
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
  await expect(page.click("a", { timeout: 500 })).rejects.toThrow("Timeout 500ms");
  await (await alerted).dismiss();
  await Promise.all([
    page.waitForEvent("dialog").then((dialog) => dialog.accept()),
    page.click("b"),
  ]);
  await expect(page.locator("b")).toHaveAttribute("title", "true");
});
