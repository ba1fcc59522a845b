import { test } from "./helpers/test_helper";

test("the file is not there", async ({ po }) => {
  await po.page.getByTestId("chat-context-file-input").setInputFiles("absent.txt"); // gap: missing-fixture
  await po.sendPrompt("hi");
});
