import { expect } from "@playwright/test";

import { test } from "./helpers/test_helper";

test.beforeEach(async ({ po }) => {
  await po.setUp();
  await po.importApp("with-rules");
});

test("Enter sends a prompt that is not blank", async ({ po }) => {
  const input = po.chatActions.getChatInput();
  await input.fill("  ");
  await expect(po.chatActions.getSendButton()).toBeDisabled();

  await input.fill("tc=chat1");
  await input.press("Shift+Enter");
  await expect(input).toHaveValue("tc=chat1\n");

  await input.press("Enter");
  await expect(input).toHaveValue("");
  await expect(po.page.getByTestId("assistant-message")).toHaveText("This reply is only prose.");
});

test("a card opens to show the file", async ({ po }) => {
  await po.sendPrompt("tc=write-index");
  const source = po.page.getByText("<h1>First draft</h1>");
  await expect(source).toBeHidden();

  await po.page.getByRole("button", { name: "Write index.html" }).click();
  await expect(source).toBeVisible();
});

test("a proposal lists its changes until it is decided", async ({ po }) => {
  await po.sendPrompt("tc=write-index-2");
  const proposal = po.page.getByRole("region", { name: "Proposal" });
  await expect(proposal).toMatchAriaSnapshot(`
    - heading "Better heading"
    - list:
      - listitem: Write index.html
      - listitem: Write styles/heading.css
  `);

  await po.rejectProposal();
  await expect(proposal).not.toBeVisible();
  await expect(po.page.getByText("Rejected")).toBeVisible();
});

test("an error is shown until it is dismissed", async ({ po }) => {
  await po.sendPrompt("[429]");
  await expect(po.page.getByRole("alert")).toContainText("Too many requests");

  await po.page.getByRole("button", { name: "Dismiss" }).click();
  await expect(po.page.getByRole("alert")).toHaveCount(0);
});

test("a reply can be cancelled", async ({ po }) => {
  await po.sendPrompt("tc=write-index [sleep=long]", { skipWaitForCompletion: true });
  await expect(po.page.getByTestId("user-message")).toBeVisible();
  await expect(po.page.getByRole("button", { name: "Retry" })).toBeHidden();

  await po.page.getByRole("button", { name: "Cancel generation" }).click();
  await po.snapshotMessages();
});

test("the agent asks before it runs a tool", async ({ po }) => {
  await po.chatActions.selectChatMode("local-agent");
  await po.sendPrompt("[call_tool=calculator_add]", { skipWaitForCompletion: true });
  const consent = po.page.getByRole("region", { name: "Consent" });
  await expect(consent).toContainText("calculator_add");

  await consent.getByRole("button", { name: "Allow" }).click();
  await po.snapshotMessages();
});

test("chats are listed by title and keep their mode", async ({ po }) => {
  const chats = po.page.getByRole("navigation", { name: "Chats" }).getByRole("button");
  const mode = po.page.getByRole("combobox", { name: "Chat mode" });
  await po.sendPrompt("tc=write-index");
  await po.chatActions.selectChatMode("ask");
  await po.chatActions.clickNewChat();
  await expect(chats).toHaveText(["Page heading", "Untitled 2"]);
  await expect(mode).toHaveValue("build");

  await chats.first().click();
  await expect(chats.first()).toHaveAttribute("aria-current", "page");
  await expect(mode).toHaveValue("ask");
});
