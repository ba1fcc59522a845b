/** Runs the app's own `main.ts`, for tests of what it does at start-up. */

import { EventEmitter } from "node:events";

export type ElectronModule = Record<"app" | "BrowserWindow" | "dialog", Record<string, unknown>>;

type Send = (channel: string, ...values: unknown[]) => void;

export interface OpenedWindow {
  /** The bridge is created after the window, and takes over the window's events. */
  connect(send: Send): void;
  finishLoading(): void;
}

const nothing = () => {};

/** What the harness's mock lacks and start-up needs. Add it before the app is loaded. */
export function startUpModules(): object {
  return {
    crashReporter: { start: nothing, addExtraParameter: nothing },
    protocol: { registerSchemesAsPrivileged: nothing, handle: nothing },
    Menu: { buildFromTemplate: nothing, setApplicationMenu: nothing },
    autoUpdater: new EventEmitter(),
  };
}

export function windowFor(webContents: object) {
  return Object.assign(new EventEmitter(), {
    id: 1,
    webContents,
    isDestroyed: () => false,
    isFocused: () => true,
    isVisible: () => true,
    isMinimized: () => false,
    show: nothing,
    focus: nothing,
    loadFile: async () => {},
  });
}

/** Resolves when the `app.whenReady()` callbacks of `main.ts` have finished. */
export async function runMain(electron: ElectronModule, load: () => void): Promise<OpenedWindow> {
  const webContents = Object.assign(new EventEmitter(), {
    id: 1,
    isDestroyed: () => false,
    isCrashed: () => false,
    setWindowOpenHandler: nothing,
    send: nothing as Send,
  });
  let isOpen = false;
  function BrowserWindow() {
    isOpen = true;
    return windowFor(webContents);
  }
  Object.assign(electron, { BrowserWindow: Object.assign(BrowserWindow, electron.BrowserWindow) });

  const steps: Promise<unknown>[] = [];
  Object.assign(electron.app, {
    setAsDefaultProtocolClient: nothing,
    whenReady: () => ({
      // oxlint-disable-next-line no-thenable
      then(step: () => unknown) {
        steps.push(Promise.resolve().then(step));
        return steps.at(-1);
      },
    }),
  });
  load();
  for (const step of steps) await step;
  if (!isOpen) throw new Error("main.ts opened no window");
  return {
    connect: (send) => void (webContents.send = send),
    finishLoading: () => void webContents.emit("did-finish-load"),
  };
}
