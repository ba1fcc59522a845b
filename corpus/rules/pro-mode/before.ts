import { test } from "./helpers/test_helper";

test("a mode is a pair of settings", async ({ po }) => {
  const dialog = await po.openProModesDialog();
  await dialog.setSmartContextMode("deep");
  await po.sendPrompt("hi");
});
