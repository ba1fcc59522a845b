import { expect, test } from "@playwright/test";

const html = (body: string) => ({ contentType: "text/html", body });

test.beforeEach(async ({ page }) => {
  await page.goto("/htmx.html");
});

test("adds a row, with an out-of-band count", async ({ page }) => {
  await page.route("**/api/birds", (route) => {
    const row = `<tr><td>${route.request().postDataJSON().bird}</td></tr>`;
    const count = `<template><div><p id="count" hx-swap-oob="true">1 bird</p></div></template>`;
    return route.fulfill(html(row + count));
  });
  await page.getByLabel("Bird").fill("Wren");
  await page.getByRole("button", { name: "Add" }).click();
  await expect(page.getByRole("cell")).toHaveText("Wren");
  await expect(page.locator("#count")).toHaveText("1 bird");
  await expect(page.getByLabel("Bird")).toHaveValue("");
});

test("searches and goes back", async ({ page }) => {
  await page.route("**/api/search*", (route) => route.fulfill(html("<p>Heron found</p>")));
  await page.getByLabel("Search").fill("her");
  await expect(page.getByText("Heron found")).toBeVisible();
  await expect(page).toHaveURL(/q=her/);
  await page.goBack();
  await expect(page.getByText("Heron found")).toBeHidden();
});
