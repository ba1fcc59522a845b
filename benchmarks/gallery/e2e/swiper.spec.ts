import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/swiper.html");
});

test("goes to the next photo", async ({ page }) => {
  await expect(page.getByRole("button", { name: "Previous slide" })).toBeDisabled();
  await page.getByRole("button", { name: "Next slide" }).click();
  await expect(page.getByRole("status")).toHaveText("Photo 2 of 3");
});

test("stops at the last photo", async ({ page }) => {
  await page.getByRole("button", { name: "Go to slide 3" }).click();
  await expect(page.locator(".swiper-slide-active")).toHaveText("Attic");
  await expect(page.getByRole("button", { name: "Next slide" })).toBeDisabled();
});
