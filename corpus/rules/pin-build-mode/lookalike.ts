import { test } from "./helpers/test_helper";

test("a shadowed name", async ({ po }) => {
  await po.sendPrompt("hi");
  {
    const po = { pinBuildChatModeForSetup: async () => 1 };
    await po.pinBuildChatModeForSetup(); // unchanged
  }
});
