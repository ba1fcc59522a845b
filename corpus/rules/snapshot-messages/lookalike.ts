import { test } from "./helpers/test_helper";

test("a class that is no page object", async ({ po }) => {
  class Queue {
    async snapshotMessages() {}
  }
  await new Queue().snapshotMessages(); // unchanged
  await po.sendPrompt("hi");
});
