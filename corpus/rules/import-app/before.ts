import { test } from "./helpers/test_helper";

test("an app without rules is asked for them", async ({ po }) => {
  await po.setUp();
  await po.importApp("minimal");
  await po.sendPrompt("hi");
});
