import { test } from "./helpers/test_helper";

test("the change under test is the UI's", async ({ po }) => {
  const before = po.settings.recordSettings();
  await po.settings.toggleAutoUpdate();
  po.settings.snapshotSettingsDelta(before); // gap: reads-back
});
