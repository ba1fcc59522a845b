import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const billing = { setUpDyadPro: async () => 1 };
  await billing.setUpDyadPro(); // unchanged
  await po.sendPrompt("hi");
});
