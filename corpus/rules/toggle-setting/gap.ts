import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("the test would read back its own write", async ({ po }) => {
  await po.settings.toggleAutoApprove();
  expect(po.settings.recordSettings().autoApproveChanges).toBe(true); // gap: reads-back
});
