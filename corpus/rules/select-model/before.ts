import { test } from "./helpers/test_helper";

test("the id comes from the catalog", async ({ po }) => {
  await po.importApp("with-rules");
  await po.modelPicker.selectModel({ provider: "OpenAI", model: "GPT 5" });
  await po.sendPrompt("hi");
});
