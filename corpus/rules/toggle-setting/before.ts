import { test } from "./helpers/test_helper";

test("a switch before a turn", async ({ po }) => {
  await po.settings.toggleNativeGit();
  await po.sendPrompt("hi");
});
