import { test } from "./helpers/test_helper";

test("a shadowed name", async ({ po }) => {
  await po.sendPrompt("hi");
  {
    const test = { skip: async (..._given: unknown[]) => 1 };
    await test.skip(true); // unchanged
  }
});
