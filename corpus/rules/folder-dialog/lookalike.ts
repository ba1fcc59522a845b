import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { stubDialog: async (..._given: unknown[]) => 1 };
  await other.stubDialog(); // unchanged
  await po.sendPrompt("hi");
});
