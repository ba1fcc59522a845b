import { test } from "./helpers/test_helper";

test("a shadowed name", async ({ po }) => {
  await po.sendPrompt("hi");
  {
    const page = { url: async () => 1 };
    await page.url(); // unchanged
  }
});
