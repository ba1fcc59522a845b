import { test } from "./helpers/test_helper";

test("on the home page, then in a chat", async ({ po }) => {
  await po.chatActions.selectChatMode("ask");
  await po.sendPrompt("hi");
  await po.chatActions.selectLocalAgentMode();
});
