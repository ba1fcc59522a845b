import { test } from "./helpers/test_helper";

test("an aria template", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.snapshotMessages({ stable: false }); // gap: needs-dom
});
