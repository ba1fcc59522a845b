import { test } from "./helpers/test_helper";

test("the callback runs in the test", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.page.evaluate(async (id) => {
    await (window as any).electron.ipcRenderer.invoke("delete-chat", id);
  }, 1);
});
