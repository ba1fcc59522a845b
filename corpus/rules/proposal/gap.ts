import { test } from "./helpers/test_helper";

test("the turn is still streaming", async ({ po }) => {
  await po.sendPrompt("tc=write-index", { skipWaitForCompletion: true });
  await po.approveProposal(); // gap: page-state
});
