import { test } from "./helpers/test_helper";

test("no catalog lists the model", async ({ po }) => {
  await po.modelPicker.selectModel({ provider: "OpenAI", model: "GPT 0" }); // gap: unknown-model
  await po.sendPrompt("hi");
});
