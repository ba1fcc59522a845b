import { test } from "./helpers/test_helper";

test("nothing was deleted", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.appManagement.isCurrentAppNameNone(); // gap: needs-dom
});
