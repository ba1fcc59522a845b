import { test } from "./helpers/test_helper";

test("the limit asks the page", async ({ po }) => {
  await po.sendPrompt("hi");
  test.slow(await po.page.getByText("Busy").isVisible()); // gap: needs-dom
});
