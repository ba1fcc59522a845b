import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/mui.html");
});

test("invites an editor", async ({ page }) => {
  await page.getByRole("button", { name: "Invite" }).click();
  await page.getByRole("combobox", { name: "Person" }).fill("Gr");
  await page.getByRole("option", { name: "Grace" }).click();
  await page.getByRole("combobox", { name: "Role" }).click();
  await page.getByRole("option", { name: "Editor" }).click();
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByRole("alert")).toHaveText("Grace invited as Editor");
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("needs a person", async ({ page }) => {
  await page.getByRole("button", { name: "Invite" }).click();
  await expect(page.getByRole("button", { name: "Send" })).toBeDisabled();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
});
