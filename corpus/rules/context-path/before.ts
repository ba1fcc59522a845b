import { test } from "./helpers/test_helper";

test("paths come and go", async ({ po }) => {
  await po.importApp("minimal");
  const dialog = await po.openContextFilesPicker();
  await dialog.addManualContextFile("src/**");
  await dialog.removeManualContextFile();
});
