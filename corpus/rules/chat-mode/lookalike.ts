import { test } from "./helpers/test_helper";

test("a class that is no page object", async ({ po }) => {
  class Menu {
    async selectChatMode(..._given: unknown[]) {}
  }
  await new Menu().selectChatMode("ask"); // unchanged
  await po.sendPrompt("hi");
});
