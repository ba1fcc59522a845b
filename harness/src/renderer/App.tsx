import { useSyncExternalStore, type ReactNode } from "react";

import { AppsPage } from "./AppsPage";
import { ChatPage } from "./ChatPage";
import { SettingsPage } from "./SettingsPage";
import type { Store, View } from "./store";

const TABS: [View, string][] = [
  ["apps", "Apps"],
  ["chat", "Chat"],
  ["settings", "Settings"],
];

export function App({ store }: { store: Store }): ReactNode {
  const { view, settings, apps, chat, error, pending } = useSyncExternalStore(
    store.subscribe,
    () => store.state,
  );
  const app = apps.find(({ id }) => id === chat?.appId);
  return (
    <>
      <header>
        <h1>{settings?.workspaceName}</h1>
        <nav aria-label="Pages">
          {TABS.map(([tab, label]) => (
            <button
              key={tab}
              aria-current={tab === view ? "page" : undefined}
              disabled={tab === "chat" && !chat}
              onClick={() => store.show(tab)}
            >
              {label}
            </button>
          ))}
        </nav>
        <span data-testid="current-app" data-app-path={app?.path}>
          {app?.name ?? "No app"}
        </span>
        <span data-testid="current-model">{settings?.selectedModel.name}</span>
      </header>
      <main aria-busy={pending > 0}>
        {error && (
          <div role="alert">
            {error} <button onClick={() => store.dismissError()}>Dismiss</button>
          </div>
        )}
        {settings && view === "apps" && <AppsPage store={store} settings={settings} />}
        {settings && view === "chat" && chat && <ChatPage store={store} chat={chat} settings={settings} />}
        {settings && view === "settings" && <SettingsPage store={store} settings={settings} />}
      </main>
    </>
  );
}
