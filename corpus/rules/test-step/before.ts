import { test } from "./helpers/test_helper";

test("the calls inside are rewritten", async ({ po }) => {
  await test.step("greet", async () => {
    await po.sendPrompt("hi");
  });
});
