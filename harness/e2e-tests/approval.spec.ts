import { expect } from "@playwright/test";

import { commitSubjects, readFile } from "./helpers/app_checkout";
import { test } from "./helpers/test_helper";

test.beforeEach(async ({ po }) => {
  await po.setUp();
  await po.importApp("with-rules");
});

test("a proposal changes nothing until it is approved", async ({ po }) => {
  await po.sendPrompt("tc=write-index");
  const appPath = await po.appManagement.getCurrentAppPath();
  expect(readFile(appPath, "index.html")).toContain("A blank page");

  await po.approveProposal();
  expect(readFile(appPath, "index.html")).toContain("First draft");
  await po.snapshotMessages();
});

test("a rejected proposal changes nothing", async ({ po }) => {
  await po.sendPrompt("tc=write-index");
  await po.rejectProposal();

  expect(commitSubjects(await po.appManagement.getCurrentAppPath())).toHaveLength(1);
  await po.snapshotMessages();
});

test("the model is told of a rejection", async ({ po }) => {
  await po.sendPrompt("tc=write-index");
  await po.rejectProposal();
  await po.sendPrompt("[dump]");

  await po.snapshotServerDump();
});

test("ask mode applies no changes", async ({ po }) => {
  await po.page.evaluate(() =>
    window.electron.ipcRenderer.invoke("set-user-settings", { autoApproveChanges: true }),
  );
  await po.chatActions.selectChatMode("ask");
  await po.sendPrompt("tc=write-index");
  await po.snapshotAppFiles({ name: "asked", files: ["index.html"] });

  await po.chatActions.selectChatMode("build");
  await po.sendPrompt("tc=write-index");
  await po.snapshotAppFiles({ name: "built", files: ["index.html"] });
});
