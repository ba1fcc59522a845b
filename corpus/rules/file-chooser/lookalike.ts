import { test } from "./helpers/test_helper";

test("a shadowed name", async ({ po }) => {
  await po.sendPrompt("hi");
  {
    const page = { waitForEvent: async (..._given: unknown[]) => 1 };
    await page.waitForEvent("filechooser"); // unchanged
  }
});
