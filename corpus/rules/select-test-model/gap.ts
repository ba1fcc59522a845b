import { test } from "./helpers/test_helper";

test("picked only sometimes", async ({ po }) => {
  if (process.env.LOCAL) await po.modelPicker.selectTestOllamaModel(); // gap: unsure-flow
  await po.sendPrompt("hi");
});
