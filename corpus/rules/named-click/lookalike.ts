import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { clickBackButton: async (..._given: unknown[]) => 1 };
  await other.clickBackButton(); // unchanged
  await po.sendPrompt("hi");
});
