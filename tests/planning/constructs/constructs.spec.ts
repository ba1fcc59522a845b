import fs from "node:fs";
import path from "node:path";

import { expect } from "@playwright/test";

import { expectCannedFile as expectFile, hasCannedFile } from "./flows/files";
import { type PageObject, test, testWithConfig, Timeout } from "./helpers/test_helper";

const lastRows = (po: PageObject, chatId: number) =>
  po.page.evaluate(async (id) => {
    const chat = await (window as any).electron.ipcRenderer.invoke("get-chat", id);
    return chat.messages.slice(-2).map((message: { content: string }) => message.content);
  }, chatId);

async function start(po: PageObject, autoApprove: boolean) {
  await po.setUp({ autoApprove });
  await po.sendPrompt("hi");
  if (!autoApprove) {
    await expectFile(false, po);
    await po.approveProposal();
  }
}

for (const autoApprove of [true, false]) {
  test(`a helper takes constants: ${autoApprove}`, async ({ po }) => {
    await start(po, autoApprove);
    await expectFile(true, po);
  });
}

test.describe("hooks", () => {
  const order: string[] = [];

  test.beforeAll(() => {
    order.push("all");
  });
  test.beforeEach(async ({ po }) => {
    await po.setUp({ autoApprove: true });
    await po.importApp("with-rules");
    order.push("each");
  });
  test.afterEach(() => {
    expect(order).toEqual(["all", "each", "test"]);
  });

  test("run in order, around steps and polls", async ({ po: app }) => {
    test.skip(process.env.NEVER_SET === "1", "never");
    await test.step("write", async () => {
      await app.sendPrompt("hi");
    });
    await expect.poll(() => hasCannedFile(app), { timeout: Timeout.SHORT }).toBe(true);
    await expect(async () => {
      await expectFile(true, app);
    }).toPass();
    order.push("test");
  });
});

test("a loop sends from the first chat and from later ones", async ({ po }) => {
  await po.setUp();
  await po.importApp("with-rules");
  for (const name of ["chat1", "chat2"]) {
    await po.sendPrompt(`tc=${name}`);
    await po.chatActions.clickNewChat();
  }
  expect((await lastRows(po, 1))[0]).toBe("tc=chat1");
  expect((await lastRows(po, 2))[0]).toBe("tc=chat2");
});

test("a turn is cancelled", async ({ po }) => {
  await po.setUp({ autoApprove: true });
  await po.sendPrompt("[sleep=medium]", { skipWaitForCompletion: true });
  const cancel = po.page.getByRole("button", { name: "Cancel generation" });
  await cancel.click();
  await po.chatActions.waitForChatCompletion();
  await expectFile(false, po);
});

test("a file is attached", async ({ po }) => {
  const file = path.join(__dirname, "fixtures", "chat1.md");
  await po.setUp();
  await po.page.getByTestId("chat-context-file-input").setInputFiles(file);
  await po.sendPrompt("hi");
  expect(fs.existsSync(file)).toBe(true);
  expect((await lastRows(po, 1))[0]).toContain("chat1.md");
});

test("a prompt on the home page makes a second app", async ({ po }) => {
  await start(po, true);
  await po.navigation.goToAppsTab();
  await po.sendPrompt("tc=chat1");
  await expectFile(false, po);
});

testWithConfig({
  preLaunchHook: async () => {
    process.env.CONSTRUCT = 'a "quoted" `value`';
  },
})("a launch hook sets the environment", async ({ po }) => {
  await start(po, true);
  expect(process.env.CONSTRUCT).toBe('a "quoted" `value`');
});

test("must fail: an assertion in an imported helper", async ({ po }) => {
  await start(po, true);
  await expectFile(false, po);
});

test("must fail: a negated poll", async ({ po }) => {
  await start(po, true);
  await expect.poll(() => hasCannedFile(po), { timeout: 100 }).not.toBe(true);
});

test("must fail: approving when nothing is proposed", async ({ po }) => {
  await start(po, true);
  await po.approveProposal();
});

test("must fail: an IPC call that throws", async ({ po }) => {
  await start(po, true);
  await lastRows(po, 404);
});
