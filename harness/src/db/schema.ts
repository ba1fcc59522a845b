import { relations } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

import type { ChatMode } from "../lib/schemas";

const id = () => integer("id").primaryKey({ autoIncrement: true });

export const apps = sqliteTable("apps", {
  id: id(),
  name: text("name").notNull(),
  /** The absolute path of the app's git checkout. */
  path: text("path").notNull(),
});

export const chats = sqliteTable("chats", {
  id: id(),
  appId: integer("app_id")
    .notNull()
    .references(() => apps.id),
  title: text("title"),
  initialCommitHash: text("initial_commit_hash"),
  chatMode: text("chat_mode").$type<ChatMode>(),
});

export const messages = sqliteTable("messages", {
  id: id(),
  chatId: integer("chat_id")
    .notNull()
    .references(() => chats.id),
  role: text("role", { enum: ["user", "assistant"] }).notNull(),
  content: text("content").notNull(),
  approvalState: text("approval_state", { enum: ["approved", "rejected"] }),
  /** HEAD when the reply began. */
  sourceCommitHash: text("source_commit_hash"),
  /** The commit that applied the reply. */
  commitHash: text("commit_hash"),
  maxTokensUsed: integer("max_tokens_used"),
});

export const language_model_providers = sqliteTable("language_model_providers", {
  id: text("id").primaryKey(),
  apiBaseUrl: text("api_base_url").notNull(),
  /** The environment variable that holds the API key. */
  envVarName: text("env_var_name"),
});

export const chatsRelations = relations(chats, ({ many }) => ({ messages: many(messages) }));

export const messagesRelations = relations(messages, ({ one }) => ({
  chat: one(chats, { fields: [messages.chatId], references: [chats.id] }),
}));
