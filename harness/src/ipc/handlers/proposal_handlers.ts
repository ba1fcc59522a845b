import { getApp, getChat, updateMessage } from "@/db/queries";
import { changesOf, labelOf, summaryOf } from "@/lib/response_tags";
import { applyResponse } from "@/main/response_processor";
import { CANCELLED_NOTICE } from "@/prompts";

import { handle } from "../handle";
import type { Message } from "../types";

/** The chat's last reply, when it holds changes that the user has not decided on. */
function openProposal(chatId: number): Message | undefined {
  const last = getChat(chatId).messages.at(-1);
  if (last?.role !== "assistant" || last.approvalState !== null) return undefined;
  return changesOf(last.content).length > 0 && !last.content.endsWith(CANCELLED_NOTICE) ? last : undefined;
}

function requireProposal(chatId: number, messageId: number): Message {
  const message = openProposal(chatId);
  if (message?.id !== messageId) throw new Error(`Message ${messageId} is not an open proposal`);
  return message;
}

export function registerProposalHandlers(): void {
  handle("get-proposal", ({ chatId }) => {
    const message = openProposal(chatId);
    if (!message) return null;
    const title = summaryOf(message.content) ?? "Proposed changes";
    const changes = changesOf(message.content).flatMap((tag) => labelOf(tag) ?? []);
    return { chatId, messageId: message.id, proposal: { type: "code-proposal", title, changes } };
  });

  handle("approve-proposal", ({ chatId, messageId }) => {
    applyResponse(getApp(getChat(chatId).appId).path, requireProposal(chatId, messageId));
    return { success: true };
  });

  handle("reject-proposal", ({ chatId, messageId }) => {
    updateMessage(requireProposal(chatId, messageId).id, { approvalState: "rejected" });
  });
}
