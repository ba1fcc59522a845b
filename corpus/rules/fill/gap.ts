import { test } from "./helpers/test_helper";

test("any other field", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.getByLabel("Search").fill("shop"); // gap: needs-dom
});
