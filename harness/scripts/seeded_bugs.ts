/** Faults to put in the app, one at a time. `find` must occur exactly once in `file`. */

export interface Bug {
  id: string;
  /**
   * "flow" is in the main process and "ui" in the page. "wiring" is the page's code between a button and
   * IPC, which a test on the node target replaces with its own call: only the DOM target can see it.
   */
  kind: "flow" | "ui" | "wiring";
  file: string;
  find: string;
  replace: string;
}

function bugsIn(
  file: string,
  kind: Bug["kind"],
  edits: Record<string, [find: string, replace: string]>,
): Bug[] {
  return Object.entries(edits).map(([id, [find, replace]]) => ({ id, kind, file, find, replace }));
}

export const BUGS: Bug[] = [
  ...bugsIn("src/main/prompt_builder.ts", "flow", {
    "prompt-leaks-secrets": ['startsWith(".env")', 'endsWith(".env")'],
    "history-is-never-trimmed": ["earlier.length - maxTurns * 2", "0"],
    "history-hides-rejections": ['approvalState === "rejected"', "false"],
  }),
  ...bugsIn("src/main/app_files.ts", "flow", {
    "prompt-holds-ignored-files": ['"--exclude-standard"', '"--full-name"'],
  }),
  ...bugsIn("src/lib/response_tags.ts", "flow", {
    "tag-ends-at-angle-bracket": ['[\\w-]+="[^"]*")*', '[\\w-]+="[^">]*")*'],
  }),
  ...bugsIn("src/main/response_processor.ts", "flow", {
    "write-garbles-unicode": ["`${body}\\n`", 'Buffer.from(`${body}\\n`, "latin1")'],
    "rename-leaves-the-original": ["fs.renameSync(", "fs.copyFileSync("],
    "delete-is-skipped": ["of deletes)", "of deletes.slice(1))"],
    "commit-is-not-linked-to-its-reply": ['"approved", commitHash }', '"approved" }'],
  }),
  ...bugsIn("src/main/git.ts", "flow", {
    "commit-omits-new-files": ['git(repository, "add", "--all")', 'git(repository, "add", "--update")'],
    "undo-keeps-added-files": ['"restore", ', '"restore", "--overlay", '],
  }),
  ...bugsIn("src/main/chat_turn.ts", "flow", {
    "approval-is-not-awaited": ["else if (settings.autoApproveChanges)", "else"],
    "chat-mode-is-ignored": ["?? chat.chatMode ", ""],
    "retry-keeps-the-old-turn": ["params.redo && lastPrompt", "false && lastPrompt"],
    "undo-keeps-the-prompt": ["gte(messages.id, firstId)", "gte(messages.id, firstId + 1)"],
  }),
  ...bugsIn("src/ipc/handlers/proposal_handlers.ts", "flow", {
    "rejection-is-stored-as-approval": ['{ approvalState: "rejected" }', '{ approvalState: "approved" }'],
  }),

  ...bugsIn("src/renderer/ChatInput.tsx", "ui", {
    "blank-prompt-can-be-sent": ['text.trim() !== ""', 'text !== ""'],
    "shift-enter-sends": [" || event.shiftKey", ""],
  }),
  ...bugsIn("src/renderer/ChatMessage.tsx", "ui", {
    "rejection-is-not-shown": ['approvalState === "rejected"', "false"],
  }),
  ...bugsIn("src/renderer/style.css", "ui", {
    "closed-card-shows-its-file": ["display: none", "display: block"],
  }),
  ...bugsIn("src/renderer/ChatPage.tsx", "ui", {
    "proposal-omits-a-change": ["changes.map(", "changes.slice(1).map("],
    "retry-is-offered-mid-stream": ["chat.messages.length > 0 && !isStreaming", "chat.messages.length > 0"],
    "allow-declines": ["consent.requestId, true", "consent.requestId, false"],
  }),
  ...bugsIn("src/renderer/App.tsx", "ui", {
    "error-cannot-be-dismissed": ["store.dismissError()", "undefined"],
  }),
  ...bugsIn("src/renderer/SettingsPage.tsx", "ui", {
    "switch-cannot-be-turned-off": ["autoApproveChanges: !autoApproveChanges", "autoApproveChanges: true"],
  }),

  ...bugsIn("src/renderer/store.ts", "wiring", {
    "undo-button-picks-the-wrong-version": ["reply.sourceCommitHash!", "this.chat.initialCommitHash!"],
  }),
];
