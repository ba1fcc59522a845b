import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const daemon = { sleep: async (..._given: unknown[]) => 1 };
  await daemon.sleep(10); // unchanged
  await po.sendPrompt("hi");
});
