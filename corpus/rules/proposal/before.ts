import { test } from "./helpers/test_helper";

test("one is approved and one rejected", async ({ po }) => {
  await po.sendPrompt("tc=write-index");
  await po.approveProposal();
  await po.sendPrompt("tc=write-index");
  await po.rejectProposal();
});
