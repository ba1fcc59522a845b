import { eq } from "drizzle-orm";

import { db } from "@/db";
import { getApp } from "@/db/queries";
import { messages } from "@/db/schema";
import { deleteMessagesFrom } from "@/main/chat_turn";
import { listVersions, revertTo } from "@/main/git";

import { handle } from "../handle";

export function registerVersionHandlers(): void {
  handle("list-versions", ({ appId }) => listVersions(getApp(appId).path));

  // The chat goes back too: to before the given message, or else to the reply that made the version.
  handle("revert-version", ({ appId, previousVersionId, currentChatMessageId }) => {
    revertTo(getApp(appId).path, previousVersionId);
    if (currentChatMessageId) {
      deleteMessagesFrom(currentChatMessageId.chatId, currentChatMessageId.messageId);
    } else {
      const author = db.select().from(messages).where(eq(messages.commitHash, previousVersionId)).get();
      if (author) deleteMessagesFrom(author.chatId, author.id + 1);
    }
    return { successMessage: "Restored the version" };
  });
}
