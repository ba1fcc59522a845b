import { test } from "./helpers/test_helper";

test("a second set-up", async ({ po }) => {
  await po.setUp();
  await po.setUpDyadPro(); // gap: page-state
  await po.sendPrompt("hi");
});
