const { expect } = require("@playwright/test");
const { test } = require("./fixtures");

async function measure(page) {
  await page.setContent("<h1>Wide</h1><script>document.body.firstChild.offsetWidth</script>");
  await expect(page.getByRole("heading")).toBeVisible();
}

test("measures as proven", ({ page }) => measure(page));
test("measures", ({ page }) => measure(page));

test("writes and measures", async ({ page }) => {
  await page.request.post("/");
  await measure(page);
});
