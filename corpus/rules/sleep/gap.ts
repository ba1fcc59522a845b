import { test } from "./helpers/test_helper";

test("the wait is not awaited", async ({ po }) => {
  await po.sendPrompt("hi");
  po.sleep(10); // gap: not-awaited
});
