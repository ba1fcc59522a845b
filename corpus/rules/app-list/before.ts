import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("a deleted app is not listed", async ({ po }) => {
  await po.sendPrompt("hi");
  const name = await po.appManagement.getCurrentAppName();
  await po.page.getByTestId("title-bar-app-name-button").click();
  await po.page.getByTestId("app-details-more-options-button").click();
  await po.page.getByRole("button", { name: "Delete" }).click();
  await po.page.getByRole("button", { name: "Delete App" }).click();
  await po.appManagement.showAppList();
  await expect(po.appManagement.getAppListItem({ appName: name })).not.toBeVisible();
});
