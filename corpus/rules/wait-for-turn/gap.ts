import { test } from "./helpers/test_helper";

test("no turn has begun", async ({ po }) => {
  await po.importApp("with-rules");
  await po.chatActions.waitForChatCompletion(); // gap: page-state
});
