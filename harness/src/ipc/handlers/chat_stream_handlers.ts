import { ipcMain } from "electron";

import { answerConsent } from "@/main/agent_tools";
import { runTurn } from "@/main/chat_turn";

import { messageOf } from "../envelope";
import { handle } from "../handle";
import { ChatStreamParamsSchema, type Send } from "../types";

const activeStreams = new Map<number, { controller: AbortController; ended: Promise<unknown> }>();

/** Cancels every stream and waits for it, so that the database can be closed. */
export async function cancelAllStreams(): Promise<void> {
  const streams = [...activeStreams.values()];
  for (const { controller } of streams) controller.abort();
  await Promise.allSettled(streams.map(({ ended }) => ended));
}

export function registerChatStreamHandlers(): void {
  // Resolves to the chat's id after a build turn, to undefined after any other, or to "error".
  ipcMain.handle("chat:stream", async (event, input) => {
    const params = ChatStreamParamsSchema.parse(input);
    const { chatId } = params;
    const send: Send = (channel, payload) => event.sender.send(channel, payload);
    if (activeStreams.has(chatId)) {
      send("chat:response:error", { chatId, error: "This chat is still answering." });
      return "error";
    }

    const controller = new AbortController();
    send("chat:stream:start", { chatId });
    const ended = runTurn(params, send, controller.signal);
    activeStreams.set(chatId, { controller, ended });
    try {
      return (await ended) === "build" ? chatId : undefined;
    } catch (error) {
      send("chat:response:error", { chatId, error: messageOf(error) });
      return "error";
    } finally {
      activeStreams.delete(chatId);
      send("chat:stream:end", { chatId });
    }
  });

  handle("chat:cancel", (chatId) => {
    activeStreams.get(chatId)?.controller.abort();
    return activeStreams.has(chatId);
  });

  handle("agent-tool:consent-response", ({ requestId, allowed }) => answerConsent(requestId, allowed));
}
