import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { showAppList: async (..._given: unknown[]) => 1 };
  await other.showAppList(); // unchanged
  await po.sendPrompt("hi");
});
