import { test } from "./helpers/test_helper";

test("options reach the harness", async ({ po }) => {
  await po.setUp({ disableNativeGit: true });
  await po.importApp("with-rules");
  await po.sendPrompt("hi");
});
