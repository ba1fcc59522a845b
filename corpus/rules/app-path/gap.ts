import { test } from "./helpers/test_helper";

test("no app yet", async ({ po }) => {
  console.log(await po.appManagement.getCurrentAppPath()); // gap: page-state
  await po.sendPrompt("hi");
});
