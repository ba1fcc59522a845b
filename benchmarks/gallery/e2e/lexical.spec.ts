import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/lexical.html");
});

test("typing hides the placeholder", async ({ page }) => {
  await expect(page.getByText("Say something")).toBeVisible();
  await page.getByRole("textbox", { name: "Message" }).click();
  await page.keyboard.type("Hi");
  await expect(page.getByRole("textbox", { name: "Message" })).toHaveText("Hi");
  await expect(page.getByText("Say something")).toBeHidden();
});

test("sending clears the editor", async ({ page }) => {
  await page.getByRole("textbox", { name: "Message" }).fill("On my way");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByRole("listitem")).toHaveText(["On my way"]);
  await expect(page.getByRole("textbox", { name: "Message" })).not.toContainText("On my way");
});
