import { test } from "./helpers/test_helper";

test("another panel", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.previewPanel.selectPreviewMode("code"); // gap: needs-dom
});
