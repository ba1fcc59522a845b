import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { createPrompt: async (..._given: unknown[]) => 1 };
  await other.createPrompt(); // unchanged
  await po.sendPrompt("hi");
});
