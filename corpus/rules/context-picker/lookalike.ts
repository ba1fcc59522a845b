import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { openContextFilesPicker: async (..._given: unknown[]) => 1 };
  await other.openContextFilesPicker(); // unchanged
  await po.sendPrompt("hi");
});
