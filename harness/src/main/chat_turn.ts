/** One turn of a chat: store the prompt, stream the reply, act on it. */

import { stepCountIs, streamText, type TextStreamPart, type ToolSet } from "ai";
import { and, eq, gte } from "drizzle-orm";

import { db } from "@/db";
import { getApp, getChat, updateMessage } from "@/db/queries";
import { chats, messages } from "@/db/schema";
import type { ChatStreamParams, Send } from "@/ipc/types";
import { summaryOf } from "@/lib/response_tags";
import type { ChatMode } from "@/lib/schemas";
import { CANCELLED_NOTICE, SYSTEM_PROMPTS } from "@/prompts";

import { agentTools } from "./agent_tools";
import { commitAll, head } from "./git";
import { getModel } from "./model_client";
import { codebaseMessages, expandPrompt, historyMessages } from "./prompt_builder";
import { applyResponse } from "./response_processor";
import { readSettings } from "./settings";

const MAX_AGENT_STEPS = 10;
const MAX_OUTPUT_TOKENS = 1024;

export function deleteMessagesFrom(chatId: number, firstId: number): void {
  db.delete(messages)
    .where(and(eq(messages.chatId, chatId), gte(messages.id, firstId)))
    .run();
}

/** What a part of the stream adds to the stored reply. */
function textOf(part: TextStreamPart<ToolSet>): string {
  if (part.type === "error") throw part.error;
  if (part.type === "text-delta") return part.text;
  if (part.type !== "tool-result" && part.type !== "tool-error") return "";
  const outcome = part.type === "tool-result" ? "ran" : "did not run";
  return `<dyad-tool name="${part.toolName}" outcome="${outcome}"></dyad-tool>\n`;
}

export async function runTurn(params: ChatStreamParams, send: Send, signal: AbortSignal): Promise<ChatMode> {
  const { chatId } = params;
  const lastPrompt = getChat(chatId).messages.findLast(({ role }) => role === "user");
  if (params.redo && lastPrompt) deleteMessagesFrom(chatId, lastPrompt.id);

  const chat = getChat(chatId);
  const appPath = getApp(chat.appId).path;
  const settings = readSettings();
  const mode = params.requestedChatMode ?? chat.chatMode ?? settings.selectedChatMode;
  const prompt = expandPrompt(appPath, params);
  db.insert(messages).values({ chatId, role: "user", content: prompt }).run();
  const emptyReply = { chatId, role: "assistant" as const, content: "", sourceCommitHash: head(appPath) };
  const reply = db.insert(messages).values(emptyReply).returning().get();

  const append = (text: string): void => {
    reply.content += text;
    updateMessage(reply.id, { content: reply.content });
    send("chat:response:chunk", { chatId, messages: getChat(chatId).messages });
  };
  append("");

  const stream = streamText({
    model: getModel(settings),
    system: SYSTEM_PROMPTS[mode],
    messages: [
      // The agent reads files with its tools.
      ...(mode === "local-agent" ? [] : codebaseMessages(appPath)),
      ...historyMessages(chat.messages, settings.maxChatTurnsInContext),
      { role: "user", content: prompt },
    ],
    tools: mode === "local-agent" ? agentTools({ chatId, appPath, send, signal }) : undefined,
    stopWhen: stepCountIs(MAX_AGENT_STEPS),
    maxOutputTokens: MAX_OUTPUT_TOKENS,
    maxRetries: 0,
    abortSignal: signal,
    // Errors arrive in the stream; the default would log them as well.
    onError: () => {},
  });
  for await (const part of stream.fullStream) {
    if (signal.aborted) break;
    if (part.type === "finish")
      updateMessage(reply.id, { maxTokensUsed: part.totalUsage.totalTokens ?? null });
    const text = textOf(part);
    if (text) append(text);
  }

  if (signal.aborted) {
    append(`\n\n${CANCELLED_NOTICE}`);
    send("chat:response:end", { chatId, updatedFiles: false, wasCancelled: true });
    return mode;
  }

  const title = summaryOf(reply.content);
  if (title && !chat.title) db.update(chats).set({ title }).where(eq(chats.id, chatId)).run();

  let commitHash: string | null = null;
  if (mode !== "build") {
    // Only build mode proposes changes: the agent has made its own, and ask mode makes none.
    if (mode === "local-agent") commitHash = commitAll(appPath, "the agent changed file(s)");
    updateMessage(reply.id, { approvalState: "approved", commitHash });
  } else if (settings.autoApproveChanges) {
    commitHash = applyResponse(appPath, reply);
  }
  send("chat:response:end", { chatId, updatedFiles: commitHash !== null });
  return mode;
}
