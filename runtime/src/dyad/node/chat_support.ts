/** What migrated tests need and the chat-flow harness lacks. */

export { AI_RULES_PROMPT } from "./app_glue";
export {
  appName,
  chatUrl,
  createApp,
  importApp,
  newChat,
  selectChatMode,
  startApp,
} from "./chat_apps";
export { invoke, readSettingsFile, toggleSetting, updateSettings, type Chat } from "./chat_ipc";
export {
  approveProposal,
  attachFiles,
  cancelTurn,
  expectSuccess,
  rejectProposal,
  retryTurn,
  undoTurn,
  type Turn,
} from "./chat_turns";
export { appFiles, dumpIndexInChat, transcript, withoutVersionNumbers } from "./chat_views";
export { matchLikePlaywright, poll, sleep, snapshotText, step, toPass } from "./steps";
