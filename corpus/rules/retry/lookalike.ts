import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const banner = { clickRetry: async () => 1 };
  await banner.clickRetry(); // unchanged
  await po.sendPrompt("hi");
});
