import { test } from "./helpers/test_helper";

test("the chat's rows", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.snapshotMessages();
});
