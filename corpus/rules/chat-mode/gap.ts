import { test } from "./helpers/test_helper";

test("the mode is known only at run time", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.chatActions.selectChatMode(process.env.MODE!); // gap: not-constant
});
