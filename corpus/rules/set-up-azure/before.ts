import { test } from "./helpers/test_helper";

test("approval is passed on", async ({ po }) => {
  await po.setUpAzure({ autoApprove: true });
  await po.importApp("with-rules");
  await po.sendPrompt("hi");
});
