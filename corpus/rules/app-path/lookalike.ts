import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const launcher = { getCurrentAppPath: async () => 1 };
  await launcher.getCurrentAppPath(); // unchanged
  await po.sendPrompt("hi");
});
