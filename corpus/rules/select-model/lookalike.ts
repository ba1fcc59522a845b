import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const showroom = { selectModel: async (..._given: unknown[]) => 1 };
  await showroom.selectModel({ model: "GPT 5" }); // unchanged
  await po.sendPrompt("hi");
});
