import { expect } from "@playwright/test";
import { test } from "./helpers/test_helper";

test("a handler's answer is checked", async ({ po }) => {
  await po.sendPrompt("hi");
  const apps = await po.page.evaluate(() => (window as any).electron.ipcRenderer.invoke("list-apps"));
  expect(apps).toHaveLength(1);
});
