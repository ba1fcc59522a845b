import { test } from "./helpers/test_helper";

test("a shadowed name", async ({ po }) => {
  await po.sendPrompt("hi");
  {
    const dialog = { close: async () => 1 };
    await dialog.close(); // unchanged
  }
});
