import { test } from "./helpers/test_helper";

test("the callback reads the page", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.evaluate(() => document.title); // gap: needs-dom
});
