import { test } from "./helpers/test_helper";

test("a shadowed name", async ({ po }) => {
  await po.sendPrompt("hi");
  {
    const page = { waitForTimeout: async (..._given: unknown[]) => 1 };
    await page.waitForTimeout(10); // unchanged
  }
});
