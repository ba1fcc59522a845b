import { test } from "./helpers/test_helper";

test("before the first app, the model is an option", async ({ po }) => {
  await po.modelPicker.selectTestAzureModel();
  await po.importApp("with-rules");
  await po.sendPrompt("hi");
});
