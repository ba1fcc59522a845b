/** The page's state, and everything that the user can do to it. */

import type { IpcRenderer } from "@/bridge/ipc_renderer";
import { messageOf } from "@/ipc/envelope";
import type { App, Chat, ChatSummary, ConsentRequest, ProposalResult, Version } from "@/ipc/types";
import type { ChatMode, UserSettings } from "@/lib/schemas";
import { AI_RULES_PROMPT } from "@/prompts";

export type View = "apps" | "chat" | "settings";

export interface State {
  view: View;
  settings?: UserSettings;
  apps: App[];
  /** The open chat, with its app's chats and versions. */
  chat?: Chat;
  chats: ChatSummary[];
  versions: Version[];
  proposal?: ProposalResult | null;
  /** The app's index.html, while the preview is open. */
  preview?: string;
  /** The ids of the chats that are being answered. */
  streaming: number[];
  consents: ConsentRequest[];
  error?: string;
  /** How many actions are under way. A stream does not count. */
  pending: number;
}

export class Store {
  state: State = { view: "apps", apps: [], chats: [], versions: [], streaming: [], consents: [], pending: 0 };
  private chatId?: number;
  private listeners = new Set<() => void>();
  private lastLoad = Promise.resolve();

  constructor(private ipc: IpcRenderer) {
    ipc.on("chat:response:chunk", ({ chatId, messages }) => {
      const { chat } = this.state;
      if (chat?.id === chatId) this.set({ chat: { ...chat, messages } });
    });
    ipc.on("chat:response:error", ({ error }) => this.set({ error }));
    ipc.on("agent-tool:consent-request", (request) =>
      this.set({ consents: [...this.state.consents, request] }),
    );
    this.show("apps");
  }

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  show(view: View): void {
    this.act(async () => this.set({ view }));
  }

  dismissError(): void {
    this.set({ error: undefined });
  }

  changeSettings(changes: Partial<UserSettings>): void {
    this.act(() => this.ipc.invoke("set-user-settings", changes));
  }

  createApp(prompt: string): void {
    this.act(async () => {
      const name = `app-${this.state.apps.length + 1}`;
      const initialChatMode = this.state.settings?.selectedChatMode;
      const { chatId } = await this.ipc.invoke("create-app", { name, initialChatMode });
      await this.open(chatId);
      this.send(prompt);
    });
  }

  importApp(path: string): void {
    this.act(async () => {
      const appName = path.split(/[\\/]/).findLast(Boolean) ?? path;
      const { chatId, hasAiRules } = await this.ipc.invoke("import-app", { path, appName });
      await this.open(chatId);
      if (!hasAiRules) this.send(AI_RULES_PROMPT);
    });
  }

  openApp(appId: number): void {
    this.act(async () => this.open((await this.ipc.invoke("get-chats", appId)).at(-1)!.id));
  }

  openChat(chatId: number): void {
    this.act(() => this.open(chatId));
  }

  newChat(): void {
    this.act(async () => this.open(await this.ipc.invoke("create-chat", this.chat.appId)));
  }

  setChatMode(chatMode: ChatMode): void {
    this.act(() => this.ipc.invoke("update-chat", { chatId: this.chat.id, chatMode }));
  }

  togglePreview(): void {
    this.act(async () => this.set({ preview: this.state.preview === undefined ? "" : undefined }));
  }

  send(prompt: string, redo = false): void {
    const chatId = this.chat.id;
    this.set({ streaming: [...this.state.streaming, chatId], error: undefined });
    void this.thenLoad(this.ipc.invoke("chat:stream", { chatId, prompt, redo })).then(() =>
      this.set({
        streaming: this.state.streaming.filter((id) => id !== chatId),
        consents: this.state.consents.filter((request) => request.chatId !== chatId),
      }),
    );
  }

  cancel(): void {
    this.act(() => this.ipc.invoke("chat:cancel", this.chat.id));
  }

  answerConsent(requestId: string, allowed: boolean): void {
    this.set({ consents: this.state.consents.filter((request) => request.requestId !== requestId) });
    this.act(() => this.ipc.invoke("agent-tool:consent-response", { requestId, allowed }));
  }

  decide(channel: "approve-proposal" | "reject-proposal", { chatId, messageId }: ProposalResult): void {
    this.act(() => this.ipc.invoke(channel, { chatId, messageId }));
  }

  /** Takes back the last turn: its messages and its commit. */
  undo(): void {
    this.act(async () => {
      const { id: chatId, appId, messages } = this.chat;
      const [prompt, reply] = messages.slice(-2);
      const previousVersionId = reply.sourceCommitHash!;
      const currentChatMessageId = { chatId, messageId: prompt.id };
      await this.ipc.invoke("revert-version", { appId, previousVersionId, currentChatMessageId });
    });
  }

  /** Sends the last prompt again, after taking back its commit if that is still the newest. */
  retry(): void {
    this.act(async () => {
      const { appId, messages, initialCommitHash } = this.chat;
      const [prompt, reply] = messages.slice(-2);
      const earlierCommit = messages.at(-3)?.commitHash;
      const mustRevert = reply.commitHash === this.state.versions[0].oid;
      if (mustRevert) {
        await this.ipc.invoke("revert-version", {
          appId,
          previousVersionId: earlierCommit ?? initialCommitHash!,
        });
      }
      // Going back to an earlier reply's commit has already removed the turn.
      this.send(prompt.content, !(mustRevert && earlierCommit));
    });
  }

  private get chat(): Chat {
    if (!this.state.chat) throw new Error("No chat is open");
    return this.state.chat;
  }

  private set(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    for (const listener of this.listeners) listener();
  }

  private async open(chatId: number): Promise<void> {
    this.chatId = chatId;
    this.set({ view: "chat", chat: await this.ipc.invoke("get-chat", chatId), proposal: null });
  }

  private act(action: () => Promise<unknown>): void {
    this.set({ pending: this.state.pending + 1, error: undefined });
    void this.thenLoad(action()).then(() => this.set({ pending: this.state.pending - 1 }));
  }

  /** Loads run one after another, so that an old answer never replaces a newer one. */
  private async thenLoad(work: Promise<unknown>): Promise<void> {
    const report = (error: unknown): void => this.set({ error: messageOf(error) });
    await work.catch(report);
    this.lastLoad = this.lastLoad.then(() => this.load()).catch(report);
    await this.lastLoad;
  }

  private async load(): Promise<void> {
    const { ipc, chatId } = this;
    const [settings, apps] = await Promise.all([ipc.invoke("get-user-settings"), ipc.invoke("list-apps")]);
    this.set({ settings, apps });
    if (chatId === undefined) return;
    const { appId } = this.chat;
    const [chat, chats, versions, proposal, preview] = await Promise.all([
      ipc.invoke("get-chat", chatId),
      ipc.invoke("get-chats", appId),
      ipc.invoke("list-versions", { appId }),
      ipc.invoke("get-proposal", { chatId }),
      this.state.preview === undefined
        ? undefined
        : ipc.invoke("read-app-file", { appId, filePath: "index.html" }),
    ]);
    if (chatId !== this.chatId) return;
    this.set({ chat, chats, versions, proposal });
    if (this.state.preview !== undefined) this.set({ preview: preview ?? "" });
  }
}
