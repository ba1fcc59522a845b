import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const locator = { click: async () => 1 };
  await locator.click(); // unchanged
  await po.sendPrompt("hi");
});
