/** The part of Electron that the app uses. `import ... from "electron"` resolves to this file. */

import path from "node:path";

export interface IpcMainInvokeEvent {
  sender: { send(channel: string, payload: unknown): void };
}

export type IpcHandler = (event: IpcMainInvokeEvent, input: unknown) => unknown;

/** Read by the HTTP bridge. */
export const handlers = new Map<string, IpcHandler>();

export const ipcMain = {
  handle(channel: string, handler: IpcHandler): void {
    handlers.set(channel, handler);
  },
};

const appPath = path.resolve(import.meta.dirname, "../..");
const paths = { userData: path.join(appPath, ".data") };

export const app = {
  getAppPath: (): string => appPath,
  getPath: (name: "userData"): string => paths[name],
  setPath(name: "userData", folder: string): void {
    paths[name] = folder;
  },
};
