import fs from "node:fs";
import path from "node:path";

import { expect } from "@playwright/test";

import { test, testWithConfig } from "./helpers/test_helper";

const testWithLongHistory = testWithConfig({
  preLaunchHook: async ({ userDataDir }) => {
    const file = path.join(userDataDir, "user-settings.json");
    const settings = JSON.parse(fs.readFileSync(file, "utf8"));
    fs.writeFileSync(file, JSON.stringify({ ...settings, maxChatTurnsInContext: 10 }));
  },
});

test("auto-approve can be switched on and off", async ({ po }) => {
  await po.setUp();
  await po.navigation.goToSettingsTab();
  await po.settings.toggleAutoApprove();
  await expect(po.page.getByRole("switch", { name: "Auto-approve" })).toBeChecked();
  expect(po.settings.recordSettings().autoApproveChanges).toBe(true);

  await po.settings.toggleAutoApprove();
  expect(po.settings.recordSettings().autoApproveChanges).toBe(false);
});

testWithLongHistory("the saved turn limit is shown and can be changed", async ({ po }) => {
  await po.setUp();
  await po.navigation.goToSettingsTab();
  const limit = po.page.getByLabel("Earlier turns");
  await expect(limit).toHaveValue("10");

  await limit.selectOption("1");
  await expect.poll(() => po.settings.recordSettings().maxChatTurnsInContext).toBe(1);
});

test("an app is opened from the list", async ({ po }) => {
  await po.setUp();
  await po.sendPrompt("tc=chat1");
  await po.navigation.goToAppsTab();
  await po.importApp("with-rules");
  await po.navigation.goToAppsTab();

  await po.page.getByRole("list", { name: "Your apps" }).getByRole("button", { name: "app-1" }).click();
  await expect(po.page.getByTestId("current-app")).toHaveText("app-1");
  await expect(po.page.getByText("This reply is only prose.")).toBeVisible();
});
