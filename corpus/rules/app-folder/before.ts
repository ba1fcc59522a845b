import { test } from "./helpers/test_helper";

test("an app's folder", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.getByTestId("title-bar-app-name-button").click();
  await po.page.getByTestId("app-details-more-options-button").click();
  await po.page.getByRole("button", { name: "Delete" }).click();
  await po.page.getByRole("button", { name: "Delete App" }).click();
  console.log(po.appManagement.getAppPath({ appName: "shop" }));
});
