import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { getAppPath: async (..._given: unknown[]) => 1 };
  await other.getAppPath(); // unchanged
  await po.sendPrompt("hi");
});
