// Migrated from e2e/count.spec.ts.
// This import comes first: it stands in for Playwright in all that follows.
import { migratedFrom } from "./support/spa";

migratedFrom("e2e/count.spec.ts");

import { expect, test } from "../e2e/fixtures";

test("counts", async ({ counter, page }) => {
  await counter.add();
  await expect(page.getByTestId("count")).toHaveText("1");
  expect(await page.getByTestId("count").textContent()).toMatchSnapshot("count.txt");
});

test("remembers", async ({ counter, page }) => {
  await counter.add();
  await page.reload();
  await expect(page.getByTestId("count")).toHaveText("1");
});

// migrate:1 {"spec":"e2e/count.spec.ts","target":"dom","name":"count.migrated.ts","rendered":"fe3008cee5df","content":"fe3008cee5df","released":[["counts","e7e796723cf7"],["remembers","1468a7da34cf"]]}
