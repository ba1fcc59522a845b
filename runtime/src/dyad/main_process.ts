/** One launch of Dyad's main process: the hybrid harness, brought to the state of a first run. */

import { EventEmitter } from "node:events";
import fs from "node:fs";
import path from "node:path";
import * as vitest from "vitest";
import type { Bundle } from "./bundle";
import { importFromCheckout, inCheckout, ROOT } from "./checkout";
import { electronForApp } from "./main_stubs";
import { createProcessScope, type Globals } from "./process_scope";
import { type ElectronModule, runMain, startUpModules, windowFor } from "./start_up";

interface Harness {
  fakeLlmPort: number;
  appId: number;
  chatId: number;
  db: { $client: { exec(sql: string): void } };
  bridge: {
    fakeEvent: { sender: { send(channel: string, ...values: unknown[]): void } };
    settleInFlight(timeout?: number): Promise<void>;
  };
  dispose(): Promise<void>;
}

interface MainExports {
  setupHybridChatHarness(options: object): Promise<Harness>;
  loadMain(): void;
  startChatSearchIndexer?(): void;
  settings: {
    readSettings(): { hasRunBefore?: boolean };
    writeSettings(settings: object): void;
    setInitialLoadIsFirstSession(first: boolean): void;
  };
}

export interface MainProcess {
  electron: ElectronModule;
  fakeLlmPort: number;
  /** Tells `main.ts`, if it runs, that its window has loaded. */
  finishLoading(): void;
  exit(): Promise<void>;
}

export interface MainOptions {
  userDataDir: string;
  /** Whether `main.ts` runs before the harness is set up. */
  startsWithMain?: boolean;
  /** Called when a test has the main process load the window again. */
  reloadWindow(): Promise<void>;
}

/** The harness seeds a provider, a model, an app and a chat. Baselines contain ids that start at 1. */
function removeSeededRows({ db, appId, chatId }: Harness): void {
  db.$client.exec(`
    DELETE FROM chats WHERE id = ${chatId};
    DELETE FROM apps WHERE id = ${appId};
    DELETE FROM language_models WHERE custom_provider_id = 'testing';
    DELETE FROM language_model_providers WHERE id = 'testing';
    UPDATE sqlite_sequence SET seq = seq - 1 WHERE name IN ('chats', 'apps', 'language_models');
  `);
}

/** The mock has no window, so events that the app broadcasts would reach nobody. */
function addWindow(electron: ElectronModule, harness: Harness, options: MainOptions): void {
  const events = new EventEmitter();
  const webContents = Object.assign(harness.bridge.fakeEvent.sender, {
    on: events.on.bind(events),
    once: events.once.bind(events),
    removeListener: events.removeListener.bind(events),
  });
  const window = Object.assign(windowFor(webContents), { loadFile: options.reloadWindow });
  Object.assign(electron.BrowserWindow, {
    getAllWindows: () => [window],
    getFocusedWindow: () => window,
    fromWebContents: () => window,
  });
}

/** The part of `main.ts` that every test needs. */
function standInForMain(main: MainExports): void {
  main.settings.setInitialLoadIsFirstSession(main.settings.readSettings().hasRunBefore === false);
  main.settings.writeSettings({ hasRunBefore: true, isTestMode: true });
  main.startChatSearchIndexer?.();
}

export async function startMainProcess(
  bundle: Bundle<(globals: Globals) => void>,
  options: MainOptions,
): Promise<MainProcess> {
  const { createElectronMock } = await importFromCheckout<{
    createElectronMock(shared: object): ElectronModule;
  }>("src/testing/electron_mock.ts");
  const electronMock = { ipcHandlers: new Map(), ipcListeners: new Map() };
  const electron = createElectronMock(electronMock);
  const { version } = JSON.parse(fs.readFileSync(inCheckout("package.json"), "utf8"));
  Object.assign(electron.app, {
    getPath: () => options.userDataDir,
    getAppPath: () => ROOT,
    getVersion: () => version,
  });
  // The mock cancels at once. Under Playwright nobody answers a dialog that the test has not stubbed.
  for (const name of Object.keys(electron.dialog))
    electron.dialog[name] = () => new Promise(() => {});

  if (options.startsWithMain) Object.assign(electron, startUpModules());
  fs.mkdirSync(options.userDataDir, { recursive: true });

  const scope = createProcessScope({ electron: electronForApp(electron), vitest });
  const launchEnv = { ...scope.env };
  function release(): void {
    scope.exit();
    // Vitest keeps every mock until the file ends, and their recorded calls keep the whole app in memory.
    vitest.vi.clearAllMocks();
  }
  try {
    bundle.start(scope.globals);
    const main = scope.globals.module.exports as MainExports;
    const opened = options.startsWithMain ? await runMain(electron, main.loadMain) : undefined;
    // The harness registers the handlers again, and replaces any settings that a hook or `main.ts` wrote.
    if (opened) for (const handlers of Object.values(electronMock)) handlers.clear();
    const settingsFile = path.join(options.userDataDir, "user-settings.json");
    const settings = fs.existsSync(settingsFile) ? fs.readFileSync(settingsFile) : undefined;
    const harness = await main.setupHybridChatHarness({
      electronMock,
      useFakeCatalog: false,
      silenceActWarnings: false,
    });
    Object.assign(scope.env, launchEnv);
    removeSeededRows(harness);
    addWindow(electron, harness, options);

    if (settings) fs.writeFileSync(settingsFile, settings);
    else fs.rmSync(settingsFile);
    if (opened) opened.connect(harness.bridge.fakeEvent.sender.send);
    else standInForMain(main);

    return {
      electron,
      fakeLlmPort: harness.fakeLlmPort,
      finishLoading: () => opened?.finishLoading(),
      async exit() {
        // Playwright kills the app, so a test may end in the middle of a stream.
        const { settleInFlight } = harness.bridge;
        harness.bridge.settleInFlight = () => settleInFlight(500).catch(() => {});
        await harness.dispose().finally(release);
      },
    };
  } catch (error) {
    release();
    throw error;
  }
}
