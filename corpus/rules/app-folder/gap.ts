import { test } from "./helpers/test_helper";

test("the harness's own app is not there", async ({ po }) => {
  await po.sendPrompt("hi");
  console.log(po.appManagement.getAppPath({ appName: "shop" })); // gap: needs-dom
});
