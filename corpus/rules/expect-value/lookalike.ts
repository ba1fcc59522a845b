import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const hamlet = { toBe: async (..._given: unknown[]) => 1 };
  await hamlet.toBe("or not"); // unchanged
  await po.sendPrompt("hi");
});
