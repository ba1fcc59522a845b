import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const exam = { toPass: async () => 1 };
  await exam.toPass(); // unchanged
  await po.sendPrompt("hi");
});
