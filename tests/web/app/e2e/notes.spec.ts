import { expect, test } from "@playwright/test";

test("adds a note", async ({ page }) => {
  await page.goto("/");
  await page.getByLabel("Note").fill("Buy <b>milk</b>");
  await page.getByRole("button", { name: "Add" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "Buy <b>milk</b>" })).toBeVisible();
  await expect(page.getByText("Small screen")).toBeHidden();
});

test("deletes a note", async ({ page, request }) => {
  await expect(await request.post("/", { form: { text: "Call Ada" } })).toBeOK();
  await page.goto("/");
  await page.getByRole("listitem").filter({ hasText: "Call Ada" }).getByRole("button").click();
  await expect(page.getByText("Call Ada")).toHaveCount(0);
  expect(await (await page.request.get("/notes.json")).json()).not.toContain("Call Ada");
});

test("exports the notes", async ({ page }) => {
  await page.goto("/");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export" }).click();
  expect((await download).suggestedFilename()).toBe("notes.json");
});

test("the heading is at the top", async ({ page }) => {
  await page.goto("/");
  expect((await page.getByRole("heading").boundingBox())?.y).toBeLessThan(100);
});
