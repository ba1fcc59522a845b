import { test } from "./helpers/test_helper";

test("how many snapshots there are is known only at run time", async ({ po }) => {
  await po.sendPrompt("[dump]");
  if (process.env.CI) await po.snapshotServerDump(); // gap: unsure-flow
});
