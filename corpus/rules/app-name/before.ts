import { test } from "./helpers/test_helper";

test("the name goes into a prompt", async ({ po }) => {
  await po.importApp("with-rules");
  await po.sendPrompt(`@app:${await po.appManagement.getCurrentAppName()}`);
});
