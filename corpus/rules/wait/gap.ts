import { test } from "./helpers/test_helper";

test("the wait races the page", async ({ po }) => {
  await po.sendPrompt("hi");
  await Promise.race([po.page.waitForTimeout(10)]); // gap: not-awaited
});
