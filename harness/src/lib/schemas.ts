import { z } from "zod";

export const ChatModeSchema = z.enum(["build", "ask", "local-agent"]);
export type ChatMode = z.infer<typeof ChatModeSchema>;

export const UserSettingsSchema = z.object({
  selectedModel: z.object({ provider: z.string(), name: z.string() }),
  /** The mode that the home page gives to a new app's chat. */
  selectedChatMode: ChatModeSchema,
  /** The mode of every other new chat. */
  defaultChatMode: ChatModeSchema,
  autoApproveChanges: z.boolean(),
  maxChatTurnsInContext: z.number().int().min(0),
  /** Sends every request to DYAD_ENGINE_URL instead of the model's provider. */
  enableDyadPro: z.boolean(),
  /** Shown in the title bar. */
  workspaceName: z.string(),
});
export type UserSettings = z.infer<typeof UserSettingsSchema>;
