import type { ChatMode } from "@/lib/schemas";

/** Sent for the user when an imported app has no AI_RULES.md. */
export const AI_RULES_PROMPT = "Write an AI_RULES.md that lists this app's stack and conventions.";

export const CANCELLED_NOTICE = "[Response cancelled by user]";

export const SYSTEM_PROMPTS: Record<ChatMode, string> = {
  build: `You edit the user's web app. Make each change with one of these tags:
<dyad-write path="src/file.js" description="why">the whole new file</dyad-write>
<dyad-rename from="old.js" to="new.js"></dyad-rename>
<dyad-delete path="unused.js"></dyad-delete>
End with <dyad-chat-summary>a title of a few words</dyad-chat-summary>.`,
  ask: "You answer questions about the user's web app. You cannot change it.",
  "local-agent": "You work on the user's web app with the tools that you are given.",
};
