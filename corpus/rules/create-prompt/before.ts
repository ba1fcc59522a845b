import { test } from "./helpers/test_helper";

test("a prompt is mentioned", async ({ po }) => {
  await po.navigation.goToLibraryTab();
  await po.page.getByRole("link", { name: "Prompts" }).click();
  await po.promptLibrary.createPrompt({ title: "Tidy", content: "Tidy up." });
  await po.navigation.goToAppsTab();
  await po.page.locator('[data-lexical-editor="true"]').fill("do @");
  await po.page.getByRole("menuitem", { name: "Choose Tidy" }).click();
  await po.page.getByRole("button", { name: "Send message" }).click();
});
