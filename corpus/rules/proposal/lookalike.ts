import { test } from "./helpers/test_helper";

test("a class that is no page object", async ({ po }) => {
  class Committee {
    async approveProposal() {}
  }
  await new Committee().approveProposal(); // unchanged
  await po.sendPrompt("hi");
});
