/** The prompt library, through the handlers that it calls. */
import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { invoke } from "./chat_ipc";

export async function createPrompt(
  harness: ChatFlowHarness,
  form: { title: string; content: string; description?: string; slug?: string },
): Promise<void> {
  const title = form.title.trim();
  if (!title || !form.content.trim() || !/^[a-zA-Z0-9-]*$/.test(form.slug ?? "")) {
    throw new Error("The form needs a title and content, and a slug of letters, digits and -");
  }
  await invoke(harness, "prompts:create", {
    title,
    content: form.content,
    description: form.description?.trim() || undefined,
    slug: form.slug || undefined,
  });
}
