import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const backup = { snapshotAppFiles: async (..._given: unknown[]) => 1 };
  await backup.snapshotAppFiles({ name: "nightly" }); // unchanged
  await po.sendPrompt("hi");
});
