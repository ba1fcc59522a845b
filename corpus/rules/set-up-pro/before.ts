import { test } from "./helpers/test_helper";

test("the key and model are the page object's", async ({ po }) => {
  await po.setUpDyadPro({ localAgent: true });
  await po.importApp("with-rules");
  await po.sendPrompt("hi");
});
