import { test } from "./helpers/test_helper";

test("the dialog is closed", async ({ po }) => {
  await po.importApp("minimal");
  const dialog = await po.openContextFilesPicker();
  await dialog.close();
  await dialog.addManualContextFile("src/**"); // gap: needs-dom
});
