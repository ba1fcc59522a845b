import { test } from "./helpers/test_helper";

test("there is no chat to return to", async ({ po }) => {
  await po.navigation.goToChatTab(); // gap: page-state
  await po.sendPrompt("hi");
});
