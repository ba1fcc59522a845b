import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { selectPreviewMode: async (..._given: unknown[]) => 1 };
  await other.selectPreviewMode(); // unchanged
  await po.sendPrompt("hi");
});
