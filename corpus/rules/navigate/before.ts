import { test } from "./helpers/test_helper";

test("a prompt on the home page makes a second app", async ({ po }) => {
  await po.setUp();
  await po.sendPrompt("hi");
  await po.navigation.goToAppsTab();
  await po.sendPrompt("again");
});
