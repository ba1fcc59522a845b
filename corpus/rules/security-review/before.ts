import { test } from "./helpers/test_helper";

test("a review with rules", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.previewPanel.selectPreviewMode("security");
  await po.page.getByRole("button", { name: "Edit Security Rules" }).click();
  await po.page.getByRole("textbox", { name: "# SECURITY_RULES.md" }).fill("No eval");
  await po.page.getByRole("button", { name: "Save" }).click();
  await po.securityReview.clickRunSecurityReview();
});
