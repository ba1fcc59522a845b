import { eq } from "drizzle-orm";

import { db } from "@/db";
import { getApp, getChat } from "@/db/queries";
import { chats } from "@/db/schema";
import type { ChatMode } from "@/lib/schemas";
import { head } from "@/main/git";
import { readSettings } from "@/main/settings";

import { handle } from "../handle";

export function createChat(appId: number, chatMode: ChatMode = readSettings().defaultChatMode): number {
  const initialCommitHash = head(getApp(appId).path);
  return db.insert(chats).values({ appId, initialCommitHash, chatMode }).returning().get().id;
}

export function registerChatHandlers(): void {
  handle("create-chat", (input) =>
    typeof input === "number" ? createChat(input) : createChat(input.appId, input.initialChatMode),
  );

  handle("update-chat", ({ chatId, ...changes }) => {
    db.update(chats).set(changes).where(eq(chats.id, chatId)).run();
  });

  handle("get-chat", getChat);

  handle("get-chats", (appId) => db.select().from(chats).where(eq(chats.appId, appId)).all());
}
