/** The security panel, through the handlers that it calls. */
import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { invoke, type Chat } from "./chat_ipc";
import { expectSuccess } from "./chat_turns";

export async function saveSecurityRules(harness: ChatFlowHarness, content: string): Promise<void> {
  const input = { appId: harness.appId, filePath: "SECURITY_RULES.md", content };
  await invoke(harness, "edit-app-file", input);
}

/** Resolves with the chat that the review ran in. */
export async function runSecurityReview(
  harness: ChatFlowHarness,
  { appDir, appId }: Chat = harness,
): Promise<Chat> {
  const chatId = await invoke<number>(harness, "create-chat", appId);
  expectSuccess(await harness.streamChat("/security-review", { chatId }));
  return { appDir, appId, chatId };
}
