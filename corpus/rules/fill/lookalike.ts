import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { fill: async (..._given: unknown[]) => 1 };
  await other.fill(); // unchanged
  await po.sendPrompt("hi");
});
