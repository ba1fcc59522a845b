// Migrated from e2e/greet.spec.ts.
// This import comes first: it stands in for Playwright in all that follows.
import { migratedFrom } from "./support/spa";

migratedFrom("e2e/greet.spec.ts");

import { expect, test } from "@playwright/test";

test("greets", async ({ page }) => {
  await page.route("**/api/user", (route) => route.fulfill({ json: { name: "Ada" } }));
  await page.goto("/");
  await page.getByRole("button", { name: "Greet" }).click();
  await expect(page.getByRole("status")).toHaveText("Hello, Ada");
});

// migrate:1 {"spec":"e2e/greet.spec.ts","target":"dom","name":"greet.migrated.ts","tests":["ad01447d"],"rendered":"4f249abcd441","content":"4f249abcd441"}
