import { test } from "./helpers/test_helper";

test("a step with its own time limit", async ({ po }) => {
  await test.step("greet", () => po.sendPrompt("hi"), { timeout: 500 }); // gap: unknown-option
});
