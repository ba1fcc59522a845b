import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const sidebar = { clickNewChat: async () => 1 };
  await sidebar.clickNewChat(); // unchanged
  await po.sendPrompt("hi");
});
