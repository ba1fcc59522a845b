import { test } from "./helpers/test_helper";

test("the next prompt has the file", async ({ po }) => {
  await po.page.getByTestId("upload-to-codebase-file-input").setInputFiles("e2e-tests/fixtures/notes.txt");
  await po.sendPrompt("hi");
});
