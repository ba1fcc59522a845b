import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const dialog = { setTurboEditsMode: async (..._given: unknown[]) => 1 };
  await dialog.setTurboEditsMode("classic"); // unchanged
  await po.sendPrompt("hi");
});
