import { test } from "./helpers/test_helper";

test("a shadowed name", async ({ po }) => {
  await po.sendPrompt("hi");
  {
    const po = { settings: { toggleAutoApprove: async () => 1 } };
    await po.settings.toggleAutoApprove(); // unchanged
  }
});
