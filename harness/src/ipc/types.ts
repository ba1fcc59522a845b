/** The channels between the page and the main process: what each takes and gives. */

import { z } from "zod";

import type { apps, chats, messages } from "@/db/schema";
import { ChatModeSchema, UserSettingsSchema, type UserSettings } from "@/lib/schemas";

export type App = typeof apps.$inferSelect;
export type ChatSummary = typeof chats.$inferSelect;
export type Message = typeof messages.$inferSelect;
export type Chat = ChatSummary & { messages: Message[] };

export interface Version {
  oid: string;
  message: string;
}

export interface ProposalResult {
  chatId: number;
  messageId: number;
  proposal: { type: "code-proposal"; title: string; changes: string[] };
}

export interface ConsentRequest {
  requestId: string;
  chatId: number;
  toolName: string;
}

export const ChatStreamParamsSchema = z.object({
  chatId: z.number(),
  prompt: z.string(),
  /** Replaces the chat's last turn. */
  redo: z.boolean().optional(),
  /** Text files; `data` is a base64 data URL. */
  attachments: z
    .array(
      z.object({
        name: z.string(),
        type: z.string(),
        data: z.string(),
        attachmentType: z.enum(["chat-context", "upload-to-codebase"]),
      }),
    )
    .optional(),
  selectedComponents: z
    .array(z.object({ name: z.string(), relativePath: z.string(), lineNumber: z.number() }))
    .optional(),
  requestedChatMode: ChatModeSchema.optional(),
});
export type ChatStreamParams = z.infer<typeof ChatStreamParamsSchema>;

const messageRef = z.object({ chatId: z.number(), messageId: z.number() });
const initialChatMode = ChatModeSchema.optional();

export const inputSchemas = {
  "list-apps": z.void(),
  "create-app": z.object({ name: z.string(), initialChatMode }),
  "import-app": z.object({ path: z.string(), appName: z.string(), initialChatMode }),
  "read-app-file": z.object({ appId: z.number(), filePath: z.string() }),
  "create-chat": z.union([z.number(), z.object({ appId: z.number(), initialChatMode })]),
  "update-chat": z.object({
    chatId: z.number(),
    title: z.string().optional(),
    chatMode: ChatModeSchema.nullable().optional(),
  }),
  "get-chat": z.number(),
  "get-chats": z.number(),
  "get-proposal": z.object({ chatId: z.number() }),
  "approve-proposal": messageRef,
  "reject-proposal": messageRef,
  "list-versions": z.object({ appId: z.number() }),
  "revert-version": z.object({
    appId: z.number(),
    previousVersionId: z.string().regex(/^[0-9a-f]{7,64}$/),
    currentChatMessageId: messageRef.optional(),
  }),
  "get-user-settings": z.void(),
  "set-user-settings": UserSettingsSchema.partial(),
  "chat:cancel": z.number(),
  "agent-tool:consent-response": z.object({ requestId: z.string(), allowed: z.boolean() }),
};

export type Channel = keyof typeof inputSchemas;
export type Input<C extends Channel> = z.infer<(typeof inputSchemas)[C]>;

export interface Outputs {
  "list-apps": App[];
  "create-app": { app: App; chatId: number };
  "import-app": { appId: number; chatId: number; hasAiRules: boolean };
  "read-app-file": string;
  "create-chat": number;
  "update-chat": void;
  "get-chat": Chat;
  "get-chats": ChatSummary[];
  "get-proposal": ProposalResult | null;
  "approve-proposal": { success: true };
  "reject-proposal": void;
  "list-versions": Version[];
  "revert-version": { successMessage: string };
  "get-user-settings": UserSettings;
  "set-user-settings": UserSettings;
  "chat:cancel": boolean;
  "agent-tool:consent-response": void;
}

/** What a stream sends to the page while it runs. */
export interface Events {
  "chat:stream:start": { chatId: number };
  "chat:response:chunk": { chatId: number; messages: Message[] };
  "chat:response:end": { chatId: number; updatedFiles: boolean; wasCancelled?: true };
  "chat:response:error": { chatId: number; error: string };
  "chat:stream:end": { chatId: number };
  "agent-tool:consent-request": ConsentRequest;
}

export type Send = <E extends keyof Events>(channel: E, payload: Events[E]) => void;
