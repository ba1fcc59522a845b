import { test } from "./helpers/test_helper";

test("a shadowed name", async ({ po }) => {
  await po.sendPrompt("hi");
  {
    const window = { electron: { ipcRenderer: { invoke: async (..._given: unknown[]) => 1 } } };
    await window.electron.ipcRenderer.invoke("list-apps"); // unchanged
  }
});
