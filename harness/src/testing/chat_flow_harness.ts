/** The app's real chat flow inside a vitest process. Only `electron` is mocked. */

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import type { LoopbackServer } from "@/bridge/loopback_server";
import { closeDatabase, db, initializeDatabase } from "@/db";
import { getChat } from "@/db/queries";
import { apps, chats } from "@/db/schema";
import { cancelAllStreams, registerChatStreamHandlers } from "@/ipc/handlers/chat_stream_handlers";
import type { ChatStreamParams, Message } from "@/ipc/types";
import type { ChatMode, UserSettings } from "@/lib/schemas";
import { git, head, initRepository } from "@/main/git";
import { addProvider } from "@/main/model_client";
import { writeSettings } from "@/main/settings";

import {
  generateAppFilesSnapshotData,
  type AppFile,
} from "../../e2e-tests/helpers/generateAppFilesSnapshotData";
import { startFakeLlmServer } from "../../testing/fake-llm-server";
import { createFakeIpcEvent, type ElectronMockShared, type RendererEvent } from "./electron_mock";
import { readServerDump, type ServerDumpOptions, type ServerDumpResult } from "./server_dump";

export interface ChatFlowHarnessOptions {
  /** The hoisted object that was given to `createElectronMock`. */
  electronMock: ElectronMockShared;
  /** A folder under e2e-tests/fixtures/import-app. Default "minimal". */
  fixtureApp?: string;
  /** Default true. */
  autoApprove?: boolean;
  /** Default "build". */
  chatMode?: ChatMode;
  selectedModel?: UserSettings["selectedModel"];
  /** A server to use in place of the fake one, and the variable that holds its key. */
  provider?: { apiBaseUrl: string; envVarName?: string };
  /** Points DYAD_ENGINE_URL and DYAD_GATEWAY_URL at the fake server. */
  engine?: boolean;
  /** These win over the options above. */
  settings?: Partial<UserSettings>;
}

export interface StreamChatResult {
  chatId: number;
  /** The chat's id after a build turn, undefined after any other, "error" on failure. */
  result: unknown;
  events: RendererEvent[];
  /** The messages of the harness's own chat, oldest first. */
  messages: Message[];
  event(channel: string): RendererEvent | undefined;
  eventsFor(channel: string): RendererEvent[];
  getServerDump(options?: ServerDumpOptions): ServerDumpResult;
}

export interface ChatFlowHarness {
  db: typeof db;
  appDir: string;
  appId: number;
  chatId: number;
  userDataDir: string;
  fakeLlmUrl: string;
  fakeLlmPort: number;
  electronMock: ElectronMockShared;
  streamChat(prompt: string, options?: Partial<Omit<ChatStreamParams, "prompt">>): Promise<StreamChatResult>;
  /** Covers the dumps of every chat. */
  getServerDump(options?: ServerDumpOptions): ServerDumpResult;
  getAppFiles(): AppFile[];
  readAppFile(relativePath: string): string;
  appFileExists(relativePath: string): boolean;
  /** "<sha> <subject>", newest first. */
  gitLog(): string[];
  dispose(): Promise<void>;
}

const FIXTURES = path.resolve("e2e-tests/fixtures");
const ENV_NAMES = ["DYAD_DEV_USER_DATA_DIR", "DYAD_ENGINE_URL", "DYAD_GATEWAY_URL"];

let isLive = false;

function seed(
  options: ChatFlowHarnessOptions,
  appDir: string,
  fakeLlmUrl: string,
): { appId: number; chatId: number } {
  const { fixtureApp = "minimal", autoApprove = true, chatMode = "build", provider } = options;
  const { selectedModel = { provider: "testing", name: "test-model" } } = options;
  const fixture = path.join(FIXTURES, "import-app", fixtureApp);
  if (!fs.existsSync(fixture)) throw new Error(`No fixture app at ${fixture}`);

  initializeDatabase();
  writeSettings({
    selectedModel,
    selectedChatMode: chatMode,
    autoApproveChanges: autoApprove,
    ...options.settings,
  });
  addProvider(selectedModel.provider, provider?.apiBaseUrl ?? `${fakeLlmUrl}/v1`, provider?.envVarName);
  fs.cpSync(fixture, appDir, { recursive: true });
  initRepository(appDir);
  const appId = db
    .insert(apps)
    .values({ name: path.basename(fixture), path: appDir })
    .returning()
    .get().id;
  const chatId = db
    .insert(chats)
    .values({ appId, initialCommitHash: head(appDir) })
    .returning()
    .get().id;
  return { appId, chatId };
}

export async function setupChatFlowHarness(options: ChatFlowHarnessOptions): Promise<ChatFlowHarness> {
  const { electronMock } = options;
  if (!electronMock?.ipcHandlers)
    throw new Error("Pass the hoisted object of the preamble as `electronMock`");
  if (isLive)
    throw new Error("A harness is still live, and the database is a singleton: dispose of it first");
  isLive = true;

  const root = fs.mkdtempSync(path.join(os.tmpdir(), "chat-flow-"));
  const [userDataDir, dumpDir, appDir] = ["user-data", "dumps", "app"].map((name) => path.join(root, name));
  const savedEnv = ENV_NAMES.map((name) => [name, process.env[name]] as const);
  let fakeLlm: LoopbackServer | undefined;

  async function dispose(): Promise<void> {
    // A second call must not take down the harness that came after this one.
    if (!fs.existsSync(root)) return;
    await cancelAllStreams();
    await fakeLlm?.close();
    closeDatabase();
    fs.rmSync(root, { recursive: true, force: true });
    electronMock.ipcHandlers.clear();
    for (const [name, value] of savedEnv) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
    isLive = false;
  }

  function getServerDump(dumpOptions?: ServerDumpOptions): ServerDumpResult {
    const names = fs.existsSync(dumpDir) ? fs.readdirSync(dumpDir).toSorted() : [];
    return readServerDump(
      names.map((name) => path.join(dumpDir, name)),
      dumpOptions,
    );
  }

  try {
    fakeLlm = await startFakeLlmServer({ fixturesDir: FIXTURES, dumpDir });
    process.env.DYAD_DEV_USER_DATA_DIR = userDataDir;
    if (options.engine) {
      process.env.DYAD_ENGINE_URL = `${fakeLlm.url}/engine/v1`;
      process.env.DYAD_GATEWAY_URL = `${fakeLlm.url}/gateway/v1`;
    }
    const { appId, chatId } = seed(options, appDir, fakeLlm.url);
    registerChatStreamHandlers();

    return {
      db,
      appDir,
      appId,
      chatId,
      userDataDir,
      fakeLlmUrl: fakeLlm.url,
      fakeLlmPort: fakeLlm.port,
      electronMock,
      async streamChat(prompt, streamOptions = {}) {
        const params = { ...streamOptions, chatId: streamOptions.chatId ?? chatId, prompt };
        const events: RendererEvent[] = [];
        const result = await electronMock.ipcHandlers.get("chat:stream")!(createFakeIpcEvent(events), params);
        const eventsFor = (channel: string): RendererEvent[] =>
          events.filter((event) => event.channel === channel);
        const event = (channel: string): RendererEvent | undefined => eventsFor(channel)[0];
        const { messages } = getChat(chatId);
        return { chatId: params.chatId, result, events, messages, event, eventsFor, getServerDump };
      },
      getServerDump,
      getAppFiles: () => generateAppFilesSnapshotData(appDir, appDir),
      readAppFile: (relativePath) => fs.readFileSync(path.join(appDir, relativePath), "utf8"),
      appFileExists: (relativePath) => fs.existsSync(path.join(appDir, relativePath)),
      gitLog: () => git(appDir, "log", "--format=%h %s").split("\n"),
      dispose,
    };
  } catch (error) {
    await dispose();
    throw error;
  }
}
