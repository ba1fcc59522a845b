import { test } from "./helpers/test_helper";

test("a turn is cancelled", async ({ po }) => {
  await po.sendPrompt("hi", { skipWaitForCompletion: true });
  await po.page.getByRole("button", { name: "Cancel generation" }).click();
});

test("an app is copied", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.getByTestId("title-bar-app-name-button").click();
  await po.page.getByTestId("app-details-more-options-button").click();
  await po.page.getByRole("button", { name: "Copy app" }).click();
  await po.page.getByLabel("New app name").fill("twin");
  await po.page.getByRole("button", { name: "Copy app without history" }).click();
});

test("a select's value is the checkout's", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.navigation.goToSettingsTab();
  await po.page.getByRole("combobox", { name: "Thinking Budget" }).click();
  await po.page.getByRole("option", { name: "Long (default)" }).click();
  await po.page.getByText("Go Back").click();
  await po.sendPrompt("hi");
});

test("a version is restored", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.getByRole("button", { name: "Version 2" }).click();
  await po.page.getByTestId("version-row-1").click();
  await po.page.getByRole("button", { name: "Restore to this version" }).click();
});
