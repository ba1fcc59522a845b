import { test } from "./helpers/test_helper";

test("the file is read", async ({ po }) => {
  await po.sendPrompt("hi");
  console.log(po.settings.recordSettings());
});
