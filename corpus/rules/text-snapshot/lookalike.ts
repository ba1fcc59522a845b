import { test } from "./helpers/test_helper";

test("a class that is no page object", async ({ po }) => {
  class Recorder {
    async toMatchSnapshot(..._given: unknown[]) {}
  }
  await new Recorder().toMatchSnapshot("notes.txt"); // unchanged
  await po.sendPrompt("hi");
});
