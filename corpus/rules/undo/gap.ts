import { test } from "./helpers/test_helper";

test("the chat is not open", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.navigation.goToSettingsTab();
  await po.chatActions.clickUndo(); // gap: page-state
});
