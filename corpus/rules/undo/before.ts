import { test } from "./helpers/test_helper";

test("a turn is taken back", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.chatActions.clickUndo();
});
