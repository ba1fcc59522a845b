/** What tests migrated to the node target need to know of this app. Declared in migrate.toml. */

import type { apps } from "@/db/schema";
import { registerRequestHandlers } from "@/ipc/ipc_host";

import type { ChatFlowHarness } from "./chat_flow_harness";

export { AI_RULES_PROMPT } from "@/prompts";

/** Runs after each set-up. No state of this app outlives `dispose()`, so there is nothing to reset. */
export function launchApp(_harness: ChatFlowHarness): void {
  registerRequestHandlers();
}

/** Called for a channel with no handler. `launchApp` has registered all that there are. */
export async function registerHandlerFor(channel: string): Promise<void> {
  throw new Error(`The app has no channel named ${channel}`);
}

/** An app made from the scaffold has no more columns than an imported one. */
export function newAppColumns(): Partial<typeof apps.$inferInsert> {
  return {};
}
