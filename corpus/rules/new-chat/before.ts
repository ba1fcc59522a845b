import { test } from "./helpers/test_helper";

test("later prompts name the new chat", async ({ po }) => {
  await po.setUp();
  await po.importApp("with-rules");
  await po.chatActions.clickNewChat();
  await po.sendPrompt("hi");
});
