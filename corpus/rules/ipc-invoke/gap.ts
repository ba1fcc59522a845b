import { test } from "./helpers/test_helper";

test("a turn that no rule follows", async ({ po }) => {
  await po.importApp("with-rules");
  await po.page.evaluate(() => (window as any).electron.ipcRenderer.invoke("chat:stream", {})); // gap: page-state
});
