import fs from "node:fs";
import path from "node:path";

import { expect } from "@playwright/test";

import { test } from "./helpers/test_helper";

test("a reply writes a file", async ({ po }) => {
  await po.setUp({ autoApprove: true });
  await po.importApp("with-rules");
  await po.sendPrompt("tc=write-index");

  const appPath = await po.appManagement.getCurrentAppPath();
  expect(fs.readFileSync(path.join(appPath, "index.html"), "utf8")).toBe("<h1>First draft</h1>\n");
  await po.snapshotMessages();
});

test("a first prompt creates an app from the scaffold", async ({ po }) => {
  await po.setUp({ autoApprove: true });
  await po.sendPrompt("hello");

  await po.snapshotAppFiles({ name: "new-app" });
});

test("the model is sent the app and the conversation", async ({ po }) => {
  await po.setUp({ autoApprove: true });
  await po.importApp("minimal");
  await po.sendPrompt("[dump] what does this app do?");

  await po.snapshotServerDump("all-messages");
  await po.snapshotMessages({ replaceDumpPath: true });
});

test("a slow reply is applied when it ends", async ({ po }) => {
  await po.setUp({ autoApprove: true });
  await po.importApp("with-rules");
  await po.sendPrompt("tc=write-index [sleep=medium]", { skipWaitForCompletion: true });

  const index = path.join(await po.appManagement.getCurrentAppPath(), "index.html");
  await expect.poll(() => fs.readFileSync(index, "utf8")).toContain("First draft");
  await po.chatActions.waitForChatCompletion();
  await po.snapshotMessages();
});
