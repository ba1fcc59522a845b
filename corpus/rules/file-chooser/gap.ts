import { test } from "./helpers/test_helper";

test("any other event", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.waitForEvent("dialog"); // gap: needs-dom
});
