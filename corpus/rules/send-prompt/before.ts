import { test } from "./helpers/test_helper";

test("a turn that ends, and one that is left running", async ({ po }) => {
  await po.sendPrompt("tc=basic", { timeout: 500 });
  await po.chatActions.sendPrompt("hi", { skipWaitForCompletion: true });
});
