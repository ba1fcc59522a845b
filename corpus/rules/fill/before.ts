import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("an app is renamed", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.getByTestId("title-bar-app-name-button").click();
  await po.page.getByTestId("app-details-rename-app-button").click();
  await po.page.getByRole("textbox", { name: "Enter new app name" }).fill("shop");
  await po.page.getByRole("button", { name: "Continue" }).click();
  await po.page.getByRole("button", { name: "Rename app only" }).click();
  expect(await po.appManagement.getCurrentAppName()).toBe("shop");
});
