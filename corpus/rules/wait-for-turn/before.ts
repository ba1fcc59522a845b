import { test } from "./helpers/test_helper";

test("the turn is awaited where the source waits", async ({ po }) => {
  await po.sendPrompt("hi", { skipWaitForCompletion: true });
  await po.chatActions.waitForChatCompletion();
  console.log("done");
});
