import { test } from "./helpers/test_helper";

test("no control wrote it", async ({ po }) => {
  await po.sendPrompt("hi");
  po.settings.snapshotSettingsDelta({}); // gap: reads-back
});

test("the change itself is under test", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.snapshotMessages();
  const before = po.settings.recordSettings();
  await po.settings.toggleAutoApprove();
  po.settings.snapshotSettingsDelta(before); // gap: reads-back
});
