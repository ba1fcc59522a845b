/** What the chat's buttons do, through the handlers that they call. */
import fs from "node:fs";
import path from "node:path";

import { eq } from "drizzle-orm";
import { expect, vi } from "vitest";

import { chats, messages } from "@/db/schema";
import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { invoke, messagesOf, type Chat } from "./chat_ipc";

export type Turn = ReturnType<ChatFlowHarness["streamChat"]>;

/** The handler's result says little: ask, plan and agent turns resolve with nothing. */
export function expectSuccess(turn: Awaited<Turn>): void {
  expect(turn.eventsFor("chat:response:error")).toEqual([]);
  expect(turn.result).not.toBe("error");
  // The UI shows a turn as complete only on this event.
  expect(turn.event("chat:response:end")).toBeDefined();
}

/** Dyad finds the last reply by its time in whole seconds, and without the UI turns come faster. */
async function ageEarlierMessages(harness: ChatFlowHarness, chat: Chat): Promise<void> {
  for (const row of (await messagesOf(harness, chat)).slice(0, -1)) {
    const createdAt: unknown = Reflect.get(row, "createdAt");
    if (!(createdAt instanceof Date)) return;
    const aged = { ...row, createdAt: new Date(createdAt.getTime() - 1000) };
    await harness.db.update(messages).set(aged).where(eq(messages.id, row.id));
  }
}

async function decide(harness: ChatFlowHarness, channel: string, chat: Chat): Promise<void> {
  const { chatId } = chat;
  await ageEarlierMessages(harness, chat);
  const pending = async (): Promise<number | undefined> => {
    const found = await invoke<{
      messageId: number;
      proposal?: { type?: string };
    } | null>(harness, "get-proposal", { chatId });
    // Suggested actions also arrive as proposals, but have no Approve button.
    const isSuggestion = /^(action|tip)-/.test(found?.proposal?.type ?? "");
    return isSuggestion ? undefined : found?.messageId;
  };
  const messageId = await pending();
  expect(messageId, "a proposal awaits a decision").toBeDefined();
  await invoke(harness, channel, { chatId, messageId });
  expect(await pending(), "the proposal is decided").toBeUndefined();
}

export function approveProposal(harness: ChatFlowHarness, chat: Chat = harness): Promise<void> {
  return decide(harness, "approve-proposal", chat);
}

export function rejectProposal(harness: ChatFlowHarness, chat: Chat = harness): Promise<void> {
  return decide(harness, "reject-proposal", chat);
}

/** Commit ids, newest first. */
export async function versionsOf(harness: ChatFlowHarness, { appId }: Chat): Promise<string[]> {
  const versions = await invoke<{ oid: string }[]>(harness, "list-versions", {
    appId,
  });
  return versions.map((version) => version.oid);
}

export async function retryTurn(harness: ChatFlowHarness, chat: Chat = harness): Promise<void> {
  const { appId, chatId } = chat;
  const rows = await messagesOf(harness, chat);
  const prompt = rows.filter((row) => row.role === "user").at(-1);
  if (!prompt) throw new Error("There is no prompt to retry");
  let redo = true;
  if ((await versionsOf(harness, chat))[0] === rows.at(-1)?.commitHash) {
    const earlier = rows.at(-3)?.commitHash;
    const [{ initialCommitHash }] = await harness.db
      .select()
      .from(chats)
      .where(eq(chats.id, chatId));
    const previousVersionId = earlier ?? initialCommitHash;
    if (previousVersionId) {
      await invoke(harness, "revert-version", { appId, previousVersionId });
    }
    // Reverting to a message's commit has already removed the turns after it.
    redo = !earlier;
  }
  expectSuccess(await harness.streamChat(prompt.content, { chatId, redo }));
}

export async function undoTurn(harness: ChatFlowHarness, chat: Chat = harness): Promise<void> {
  const [prompt, reply] = (await messagesOf(harness, chat)).slice(-2);
  const versions = await versionsOf(harness, chat);
  const position = versions.indexOf(reply?.commitHash ?? "");
  const previousVersionId =
    (position < 0 ? undefined : versions[position + 1]) ?? reply?.sourceCommitHash;
  if (!previousVersionId) throw new Error("There is no turn to undo");
  await invoke(harness, "revert-version", {
    appId: chat.appId,
    previousVersionId,
    currentChatMessageId: { chatId: chat.chatId, messageId: prompt.id },
  });
}

export async function cancelTurn(harness: ChatFlowHarness, chat: Chat = harness): Promise<void> {
  // The turn has begun once its reply has a row that is not yet finished.
  await vi.waitFor(
    async () => {
      const last = (await messagesOf(harness, chat)).at(-1);
      expect(last).toMatchObject({ role: "assistant", content: "" });
    },
    { timeout: 15_000, interval: 5 },
  );
  await invoke(harness, "chat:cancel", chat.chatId);
}

const MEDIA_TYPES: Record<string, string> = {
  ".gif": "image/gif",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".json": "application/json",
  ".md": "text/markdown",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
  ".webp": "image/webp",
};

type Purpose = "chat-context" | "upload-to-codebase";

function readChosen(file: string): { name: string; mimeType: string; buffer: Buffer } {
  const mimeType = MEDIA_TYPES[path.extname(file).toLowerCase()] ?? "application/octet-stream";
  return { name: path.basename(file), mimeType, buffer: fs.readFileSync(file) };
}

/** Files as the renderer sends them with a prompt. */
export function attachFiles(
  files: string | string[] | { name: string; mimeType: string; buffer: Buffer },
  attachmentType: Purpose,
): { name: string; type: string; data: string; attachmentType: Purpose }[] {
  return [files].flat().map((file) => {
    const { name, mimeType: type, buffer } = typeof file === "string" ? readChosen(file) : file;
    return { name, type, data: `data:${type};base64,${buffer.toString("base64")}`, attachmentType };
  });
}
