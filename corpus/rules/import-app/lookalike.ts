import { test } from "./helpers/test_helper";

test("a shadowed name", async ({ po }) => {
  await po.sendPrompt("hi");
  {
    const po = { importApp: async (..._given: unknown[]) => 1 };
    await po.importApp("minimal"); // unchanged
  }
});
