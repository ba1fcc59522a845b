import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const fileChooser = { setFiles: async (..._given: unknown[]) => 1 };
  await fileChooser.setFiles("absent.txt"); // unchanged
  await po.sendPrompt("hi");
});
