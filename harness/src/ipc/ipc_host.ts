import { registerAppHandlers } from "./handlers/app_handlers";
import { registerChatHandlers } from "./handlers/chat_handlers";
import { registerProposalHandlers } from "./handlers/proposal_handlers";
import { registerSettingsHandlers } from "./handlers/settings_handlers";
import { registerVersionHandlers } from "./handlers/version_handlers";

/** Every channel but those of `registerChatStreamHandlers`, which the chat-flow harness registers. */
export function registerRequestHandlers(): void {
  registerAppHandlers();
  registerChatHandlers();
  registerProposalHandlers();
  registerSettingsHandlers();
  registerVersionHandlers();
}
