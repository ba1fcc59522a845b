import { expect } from "@playwright/test";

import { commitSubjects } from "./helpers/app_checkout";
import { test, type PageObject } from "./helpers/test_helper";

async function writeTwoDrafts(po: PageObject): Promise<void> {
  await po.setUp({ autoApprove: true });
  await po.importApp("with-rules");
  await po.sendPrompt("tc=write-index");
  await po.sendPrompt("tc=write-index-2");
}

test.describe("retry", () => {
  test("replaces the last reply", async ({ po }) => {
    await po.setUp();
    await po.sendPrompt("tc=chat1");
    await po.sendPrompt("[increment]");
    await po.chatActions.clickRetry();

    await po.snapshotMessages();
  });

  test("takes back the last commit first", async ({ po }) => {
    await writeTwoDrafts(po);
    await po.chatActions.clickRetry();

    expect(commitSubjects(await po.appManagement.getCurrentAppPath())).toHaveLength(5);
    await po.snapshotMessages();
  });
});

test.describe("undo", () => {
  test("restores the files and removes the turn", async ({ po }) => {
    await writeTwoDrafts(po);
    await po.chatActions.clickUndo();

    await po.snapshotAppFiles({ name: "undone" });
    await po.snapshotMessages();
  });

  test("keeps the undone version in the history", async ({ po }) => {
    await writeTwoDrafts(po);
    await po.chatActions.clickUndo();

    const versions = await po.page.evaluate(() =>
      window.electron.ipcRenderer.invoke("list-versions", { appId: 1 }),
    );
    expect(versions).toHaveLength(4);
    expect(versions[0].message).toBe("Go back to an earlier version");
  });
});
