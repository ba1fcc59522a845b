import { expect } from "@playwright/test";

import { readFile } from "./helpers/app_checkout";
import { test } from "./helpers/test_helper";

test("secrets and ignored files stay out of the request", async ({ po }) => {
  await po.setUp({ autoApprove: true });
  await po.importApp("with-rules");
  await po.sendPrompt("tc=write-ignored");
  await po.sendPrompt("[dump]");

  await po.snapshotServerDump("request");
});

test("only the latest turns are sent", async ({ po }) => {
  await po.setUp();
  await po.importApp("with-rules");
  await po.page.evaluate(async () => {
    await window.electron.ipcRenderer.invoke("set-user-settings", { maxChatTurnsInContext: 1 });
  });
  expect(po.settings.recordSettings()).toMatchObject({ maxChatTurnsInContext: 1, autoApproveChanges: false });

  await po.sendPrompt("tc=chat1");
  await po.sendPrompt("tc=chat2");
  await po.sendPrompt("[dump]");
  await po.snapshotServerDump("all-messages", { name: "latest-turns.txt" });
});

test("a new chat starts with no history", async ({ po }) => {
  await po.setUp();
  await po.sendPrompt("tc=chat1");
  await po.chatActions.clickNewChat();
  await po.sendPrompt("[dump] first");
  await po.sendPrompt("[dump] second");

  await po.snapshotServerDump("all-messages", { dumpIndex: 0 });
  await po.snapshotServerDump("last-message");
});

test("a prompt on the home page starts a second app", async ({ po }) => {
  await po.setUp({ autoApprove: true });
  await po.sendPrompt("tc=write-index");
  await po.navigation.goToAppsTab();
  await po.sendPrompt("tc=chat2");

  expect(readFile(await po.appManagement.getCurrentAppPath(), "index.html")).toContain("A blank page");
  await po.snapshotMessages();
});
