import { test } from "./helpers/test_helper";

test("a turn uses the setting", async ({ po }) => {
  const before = po.settings.recordSettings();
  await po.settings.toggleAutoApprove();
  po.settings.snapshotSettingsDelta(before);
  await po.sendPrompt("hi");
  await po.snapshotMessages();
});
