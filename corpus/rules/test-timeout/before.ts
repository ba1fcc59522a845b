import { test } from "./helpers/test_helper";

test("a long limit becomes the test's own", async ({ po }) => {
  test.setTimeout(90_000);
  await po.sendPrompt("hi");
});
