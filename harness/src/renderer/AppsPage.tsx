import { useState, type ReactNode } from "react";

import type { UserSettings } from "@/lib/schemas";

import { ChatInput } from "./ChatInput";
import type { Store } from "./store";

export function AppsPage({ store, settings }: { store: Store; settings: UserSettings }): ReactNode {
  const [folder, setFolder] = useState("");
  return (
    <>
      <h2>Start a new app</h2>
      <ChatInput
        mode={settings.selectedChatMode}
        onMode={(selectedChatMode) => store.changeSettings({ selectedChatMode })}
        onSend={(prompt) => store.createApp(prompt)}
      />
      <input aria-label="Folder" value={folder} onChange={(event) => setFolder(event.target.value)} />
      <button disabled={!folder} onClick={() => store.importApp(folder)}>
        Import App
      </button>
      <ul aria-label="Your apps">
        {store.state.apps.map(({ id, name }) => (
          <li key={id}>
            <button onClick={() => store.openApp(id)}>{name}</button>
          </li>
        ))}
      </ul>
    </>
  );
}
