import { asc, eq } from "drizzle-orm";

import type { App, Chat, Message } from "@/ipc/types";

import { db } from ".";
import { apps, chats, messages } from "./schema";

export function getApp(appId: number): App {
  const row = db.select().from(apps).where(eq(apps.id, appId)).get();
  if (!row) throw new Error(`App ${appId} does not exist`);
  return row;
}

export function getChat(chatId: number): Chat {
  const row = db.select().from(chats).where(eq(chats.id, chatId)).get();
  if (!row) throw new Error(`Chat ${chatId} does not exist`);
  const inChat = eq(messages.chatId, chatId);
  return { ...row, messages: db.select().from(messages).where(inChat).orderBy(asc(messages.id)).all() };
}

export function updateMessage(messageId: number, values: Partial<Message>): void {
  db.update(messages).set(values).where(eq(messages.id, messageId)).run();
}
