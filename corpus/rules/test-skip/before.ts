import { test } from "./helpers/test_helper";

test("the condition is kept", async ({ po }) => {
  test.skip(!process.env.KEY, "needs a key");
  await po.sendPrompt("hi");
});
