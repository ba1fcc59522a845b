import { test } from "./helpers/test_helper";

test("an earlier request", async ({ po }) => {
  await po.sendPrompt("[dump] one");
  await po.sendPrompt("[dump] two");
  await po.snapshotServerDump("request", { dumpIndex: 0 });
});
