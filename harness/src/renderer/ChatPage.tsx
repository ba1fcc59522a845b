import type { ReactNode } from "react";

import type { Chat } from "@/ipc/types";
import type { UserSettings } from "@/lib/schemas";

import { ChatInput } from "./ChatInput";
import { ChatMessage } from "./ChatMessage";
import type { Store } from "./store";

export function ChatPage({
  store,
  chat,
  settings,
}: {
  store: Store;
  chat: Chat;
  settings: UserSettings;
}): ReactNode {
  const { chats, versions, proposal, preview, streaming, consents } = store.state;
  const isStreaming = streaming.includes(chat.id);
  const consent = consents.find(({ chatId }) => chatId === chat.id);
  return (
    <div className="chat">
      <nav aria-label="Chats">
        {chats.map(({ id, title }, index) => (
          <button
            key={id}
            aria-current={id === chat.id ? "page" : undefined}
            onClick={() => store.openChat(id)}
          >
            {title ?? `Untitled ${index + 1}`}
          </button>
        ))}
      </nav>
      <div className="conversation">
        <button onClick={() => store.newChat()}>New chat</button>
        <button onClick={() => store.togglePreview()}>Preview</button>
        <div data-testid="messages-list" aria-busy={isStreaming}>
          {chat.messages.length === 0 && <div>No messages yet</div>}
          {chat.messages.map((message) => (
            <ChatMessage key={message.id} message={message} versions={versions} />
          ))}
          {chat.messages.length > 0 && !isStreaming && (
            <div>
              <button onClick={() => store.undo()}>Undo</button>
              <button onClick={() => store.retry()}>Retry</button>
            </div>
          )}
        </div>
        {proposal && !isStreaming && (
          <section aria-label="Proposal">
            <h2>{proposal.proposal.title}</h2>
            <ul>
              {proposal.proposal.changes.map((change) => (
                <li key={change}>{change}</li>
              ))}
            </ul>
            <button onClick={() => store.decide("approve-proposal", proposal)}>Approve</button>
            <button onClick={() => store.decide("reject-proposal", proposal)}>Reject</button>
          </section>
        )}
        {consent && (
          <section aria-label="Consent">
            <p>The agent wants to run {consent.toolName}.</p>
            <button onClick={() => store.answerConsent(consent.requestId, true)}>Allow</button>
            <button onClick={() => store.answerConsent(consent.requestId, false)}>Decline</button>
          </section>
        )}
        <ChatInput
          key={chat.id}
          mode={chat.chatMode ?? settings.selectedChatMode}
          onMode={(mode) => store.setChatMode(mode)}
          onSend={(prompt) => store.send(prompt)}
          onCancel={isStreaming ? () => store.cancel() : undefined}
        />
      </div>
      {preview !== undefined && <iframe title="Preview" sandbox="" srcDoc={preview} />}
    </div>
  );
}
