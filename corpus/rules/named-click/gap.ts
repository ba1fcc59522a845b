import { test } from "./helpers/test_helper";

test("a method that does more than click", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.getByTestId("title-bar-app-name-button").click();
  await po.appManagement.clickOpenInChatButton(); // gap: needs-dom
});
