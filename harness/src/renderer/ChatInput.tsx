import { useState, type KeyboardEvent, type ReactNode } from "react";

import type { ChatMode } from "@/lib/schemas";

interface Props {
  mode: ChatMode;
  onMode(mode: ChatMode): void;
  onSend(prompt: string): void;
  /** Given while a reply is streaming. */
  onCancel?(): void;
}

export function ChatInput({ mode, onMode, onSend, onCancel }: Props): ReactNode {
  const [text, setText] = useState("");
  const canSend = text.trim() !== "" && !onCancel;

  function send(): void {
    onSend(text);
    setText("");
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    if (canSend) send();
  }

  return (
    <form data-testid="chat-input-container">
      <select
        aria-label="Chat mode"
        value={mode}
        onChange={(event) => onMode(event.target.value as ChatMode)}
      >
        <option value="build">Build</option>
        <option value="ask">Ask</option>
        <option value="local-agent">Agent</option>
      </select>
      <textarea
        aria-label="Prompt"
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <button type="button" disabled={!canSend} onClick={send}>
        Send message
      </button>
      {onCancel && (
        <button type="button" onClick={onCancel}>
          Cancel generation
        </button>
      )}
    </form>
  );
}
