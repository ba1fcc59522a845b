import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { addManualContextFile: async (..._given: unknown[]) => 1 };
  await other.addManualContextFile(); // unchanged
  await po.sendPrompt("hi");
});
