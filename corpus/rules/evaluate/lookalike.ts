import { test } from "./helpers/test_helper";

test("a class that is no page object", async ({ po }) => {
  class Formula {
    async evaluate(..._given: unknown[]) {}
  }
  await new Formula().evaluate("1 + 1"); // unchanged
  await po.sendPrompt("hi");
});
