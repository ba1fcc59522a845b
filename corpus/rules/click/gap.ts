import { test } from "./helpers/test_helper";

test("any other button", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.getByRole("button", { name: "Share" }).click(); // gap: needs-dom
});

test("a known button on another screen", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.getByTestId("title-bar-app-name-button").click();
  await po.page.getByRole("button", { name: "Delete App" }).click(); // gap: needs-dom
});

test("one of several buttons of that name", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.getByTestId("title-bar-app-name-button").click();
  await po.page.getByTestId("app-details-more-options-button").click();
  await po.page.getByRole("button", { name: "Delete" }).last().click(); // gap: needs-dom
});

test("a switch that the page does not yet have", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.navigation.goToSettingsTab();
  await po.page.getByRole("switch", { name: "Write SQL migration files" }).click(); // gap: needs-dom
});

test("an option that the checkout lacks", async ({ po }) => {
  await po.navigation.goToSettingsTab();
  await po.page.getByRole("combobox", { name: "Thinking Budget" }).click();
  await po.page.getByRole("option", { name: "Endless" }).click(); // gap: needs-dom
});
