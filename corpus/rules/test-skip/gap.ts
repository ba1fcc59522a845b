import { test } from "./helpers/test_helper";

test("the condition asks the page", async ({ po }) => {
  await po.sendPrompt("hi");
  test.skip(await po.page.getByText("Offline").isVisible()); // gap: needs-dom
});
