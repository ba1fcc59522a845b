import { test } from "./helpers/test_helper";

test("the harness has no TypeScript worker", async ({ po }) => {
  await po.setUp({ enableAutoFixProblems: true }); // gap: typescript-worker
  await po.sendPrompt("hi");
});
