import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("the dialog is read", async ({ po }) => {
  await po.importApp("minimal");
  const dialog = await po.openContextFilesPicker();
  for (const glob of ["a", "b"]) {
    await expect(po.page.getByRole("dialog").getByText(glob, { exact: true })).toHaveCount(0);
  }
  await dialog.close();
  await po.sendPrompt("[dump]");
  await po.snapshotServerDump();
});
