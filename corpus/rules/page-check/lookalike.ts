import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { toBeVisible: async (..._given: unknown[]) => 1 };
  await other.toBeVisible(); // unchanged
  await po.sendPrompt("hi");
});
