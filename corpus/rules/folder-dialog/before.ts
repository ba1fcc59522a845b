import path from "node:path";
import * as eph from "electron-playwright-helpers";
import { test } from "./helpers/test_helper";

test("the apps folder is chosen", async ({ po }) => {
  await po.navigation.goToSettingsTab();
  const other = path.join(po.userDataDir, "other");
  await eph.stubDialog(po.electronApp, "showOpenDialog", { filePaths: [other] });
  await po.page.getByTestId("customize-apps-folder-button").click();
  await po.navigation.goToAppsTab();
  await po.sendPrompt("hi");
});
