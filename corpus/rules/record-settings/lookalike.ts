import { test } from "./helpers/test_helper";

test("a class that is no page object", async ({ po }) => {
  class Camera {
    async recordSettings() {}
  }
  await new Camera().recordSettings(); // unchanged
  await po.sendPrompt("hi");
});
