import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const other = { textContent: async (..._given: unknown[]) => 1 };
  await other.textContent(); // unchanged
  await po.sendPrompt("hi");
});
