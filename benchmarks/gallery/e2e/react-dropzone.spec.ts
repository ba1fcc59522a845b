import { expect, test } from "@playwright/test";

test.beforeEach(async ({ page }) => {
  await page.goto("/react-dropzone.html");
});

test("imports a chosen file", async ({ page }) => {
  const chooser = page.waitForEvent("filechooser");
  await page.getByText("Drop a file here").click();
  await (
    await chooser
  ).setFiles({ name: "guests.csv", mimeType: "text/csv", buffer: Buffer.from("Ada\nAlan") });
  await expect(page.getByRole("listitem")).toHaveText(["Ada", "Alan"]);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("refuses another kind", async ({ page }) => {
  await page
    .getByLabel("Guest list")
    .setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("Milk") });
  await expect(page.getByRole("alert")).toHaveText("notes.txt is not a CSV file");
  await expect(page.getByRole("listitem")).toHaveCount(0);
});
