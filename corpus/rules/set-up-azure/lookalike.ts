import { test } from "./helpers/test_helper";

test("a class that is no page object", async ({ po }) => {
  class Cloud {
    async setUpAzure() {}
  }
  await new Cloud().setUpAzure(); // unchanged
  await po.sendPrompt("hi");
});
