import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { snapshotStableAria: async (..._given: unknown[]) => 1 };
  await other.snapshotStableAria(); // unchanged
  await po.sendPrompt("hi");
});
