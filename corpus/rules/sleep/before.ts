import { test } from "./helpers/test_helper";

test("a wait", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.sleep(10);
});
