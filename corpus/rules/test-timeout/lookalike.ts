import { test } from "./helpers/test_helper";

test("an unrelated object", async ({ po }) => {
  const socket = { setTimeout: async (..._given: unknown[]) => 1 };
  await socket.setTimeout(90_000); // unchanged
  await po.sendPrompt("hi");
});
