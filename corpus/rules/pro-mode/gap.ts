import { test } from "./helpers/test_helper";

test("a mode that the dialog lacks", async ({ po }) => {
  const dialog = await po.openProModesDialog();
  await dialog.setTurboEditsMode("warp"); // gap: page-state
  await po.sendPrompt("hi");
});
