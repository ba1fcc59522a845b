/** What `vi.mock("electron", ...)` puts in place of the module. */

import type { IpcHandler, IpcMainInvokeEvent } from "electron";

export interface ElectronMockShared {
  /** Filled by `ipcMain.handle`. */
  ipcHandlers: Map<string, IpcHandler>;
}

export interface RendererEvent {
  channel: string;
  payload: unknown;
}

/** The first argument of a handler. What the handler sends to the page is added to `sink`. */
export function createFakeIpcEvent(sink: RendererEvent[]): IpcMainInvokeEvent {
  return { sender: { send: (channel, payload) => void sink.push({ channel, payload }) } };
}

export function createElectronMock({ ipcHandlers }: ElectronMockShared): { app: object; ipcMain: object } {
  return {
    app: {
      getAppPath: () => process.cwd(),
      getPath(): string {
        const folder = process.env.DYAD_DEV_USER_DATA_DIR;
        if (!folder) throw new Error("There is no data folder until setupChatFlowHarness has run");
        return folder;
      },
    },
    ipcMain: {
      handle(channel: string, handler: IpcHandler): void {
        // Electron refuses this too.
        if (ipcHandlers.has(channel)) throw new Error(`${channel} already has a handler`);
        ipcHandlers.set(channel, handler);
      },
    },
  };
}
