/** The chat-flow harness with the real React page on top, under happy-dom. */

import fs from "node:fs";
import { setImmediate } from "node:timers/promises";

import { createRoot, type Root } from "react-dom/client";

import { createIpcRenderer, type Transport } from "@/bridge/ipc_renderer";
import { cancelAllStreams } from "@/ipc/handlers/chat_stream_handlers";
import { registerRequestHandlers } from "@/ipc/ipc_host";
import { App } from "@/renderer/App";
import { Store } from "@/renderer/store";

import { setupChatFlowHarness, type ChatFlowHarness, type ChatFlowHarnessOptions } from "./chat_flow_harness";

export interface HybridChatHarness extends ChatFlowHarness {
  /** Renders the app with its style sheet, on the home page or on the given chat. */
  mount(options?: { chatId?: number }): Promise<void>;
  /** Waits until the page has carried out every action and rendered. A reply may still be streaming. */
  settle(): Promise<void>;
}

export async function setupHybridChatHarness(options: ChatFlowHarnessOptions): Promise<HybridChatHarness> {
  const harness = await setupChatFlowHarness(options);
  registerRequestHandlers();
  let mounted: { root: Root; store: Store } | undefined;

  // Values are cloned and arrive a turn later, as they do between processes.
  const transport: Transport = async (channel, input, emit) => {
    await setImmediate();
    const handler = options.electronMock.ipcHandlers.get(channel);
    if (!handler) throw new Error(`No handler for ${channel}`);
    const sender = { send: (name: string, payload: unknown) => emit(name, structuredClone(payload)) };
    return structuredClone(await handler({ sender }, structuredClone(input)));
  };

  async function settle(): Promise<void> {
    do await setImmediate();
    while (mounted?.store.state.pending);
  }

  return {
    ...harness,
    settle,
    async mount({ chatId } = {}) {
      if (mounted) throw new Error("The page is already mounted");
      document.head.innerHTML = `<style>${fs.readFileSync("src/renderer/style.css", "utf8")}</style>`;
      document.body.innerHTML = '<div id="root"></div>';
      window.electron = { ipcRenderer: createIpcRenderer(transport) };
      mounted = {
        root: createRoot(document.getElementById("root")!),
        store: new Store(window.electron.ipcRenderer),
      };
      mounted.root.render(<App store={mounted.store} />);
      await settle();
      if (chatId !== undefined) mounted.store.openChat(chatId);
      await settle();
    },
    async dispose() {
      // Nothing of this page may reach the next harness's handlers.
      do {
        await settle();
        await cancelAllStreams();
      } while (mounted?.store.state.streaming.length);
      mounted?.root.unmount();
      await harness.dispose();
    },
  };
}
