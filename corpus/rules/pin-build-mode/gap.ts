import { test } from "./helpers/test_helper";

test("pinned only sometimes", async ({ po }) => {
  if (process.env.PIN) await po.pinBuildChatModeForSetup(); // gap: unsure-flow
  await po.sendPrompt("hi");
});
