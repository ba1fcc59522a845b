import fs from "node:fs";
import { test } from "./fixtures";

test("waits", async ({ page }) => {
  await page.getByLabel("Your code").fill(process.env.E2E_PASSWORD!);
  fs.writeFileSync("waiting.log", "");
  await page.waitForTimeout(30_000);
});
