import { test } from "./helpers/test_helper";

test("a turn is sent again", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.chatActions.clickRetry();
});
