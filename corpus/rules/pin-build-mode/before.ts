import { test } from "./helpers/test_helper";

test("new chats build", async ({ po }) => {
  await po.pinBuildChatModeForSetup();
  await po.sendPrompt("hi");
});
