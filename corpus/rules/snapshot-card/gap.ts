import { test } from "./helpers/test_helper";

test("anything else", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.snapshotStableAria(po.page.getByRole("dialog"), "open"); // gap: needs-dom
});
