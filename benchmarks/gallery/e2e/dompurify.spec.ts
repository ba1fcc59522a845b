import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/dompurify.html");
});

test("keeps formatting and links", async ({ page }) => {
  await page.getByLabel("Biography").fill('<h2>Ada</h2><a href="/notes" target="_blank">Notes</a>');
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByRole("heading", { name: "Ada" })).toBeVisible();
  await expect(page.getByRole("link", { name: "Notes" })).toHaveAttribute("target", "_blank");
});

test("runs no code of the author's", async ({ page }) => {
  await page
    .getByLabel("Biography")
    .fill(`<p onclick="document.title = 'Changed'">Hello</p><script>1</script>`);
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.locator("article script")).toHaveCount(0);
  await page.getByRole("article").getByText("Hello").click();
  await expect(page).not.toHaveTitle("Changed");
});
