/** `npm run target`: a disposable copy of the app, seeded and wired to the fake model. Prints its address. */

import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { app, ipcMain } from "electron";

import { startBridge } from "@/bridge/http_bridge";
import type { LoopbackServer } from "@/bridge/loopback_server";
import { closeDatabase, initializeDatabase } from "@/db";
import { cancelAllStreams, registerChatStreamHandlers } from "@/ipc/handlers/chat_stream_handlers";
import { registerRequestHandlers } from "@/ipc/ipc_host";
import { addProvider } from "@/main/model_client";
import { writeSettings } from "@/main/settings";

import { startFakeLlmServer } from "../../testing/fake-llm-server";
import { FAKE_MODEL, FIXTURE_MARKER, RESET_CHANNEL } from "./contract";

const root = fs.mkdtempSync(path.join(os.tmpdir(), "chat-target-"));
const userDataDir = path.join(root, "user-data");
const fixturesDir = path.join(app.getAppPath(), "e2e-tests/fixtures");
let fakeLlm: LoopbackServer | undefined;

async function reset(): Promise<{ userDataDir: string }> {
  await cancelAllStreams();
  await fakeLlm?.close();
  closeDatabase();
  fs.rmSync(userDataDir, { recursive: true, force: true });

  fakeLlm = await startFakeLlmServer({ fixturesDir, dumpDir: path.join(userDataDir, "dumps") });
  initializeDatabase();
  addProvider(FAKE_MODEL.provider, `${fakeLlm.url}/v1`);
  writeSettings({ workspaceName: FIXTURE_MARKER, selectedModel: FAKE_MODEL });
  return { userDataDir };
}

// "disconnect" is the managed runner going away, even when it was killed.
for (const event of ["SIGINT", "SIGTERM", "disconnect"]) process.on(event, () => process.exit());
process.on("exit", () => {
  closeDatabase();
  fs.rmSync(root, { recursive: true, force: true });
});

app.setPath("userData", userDataDir);
registerChatStreamHandlers();
registerRequestHandlers();
ipcMain.handle(RESET_CHANNEL, reset);
await reset();
const { url } = await startBridge(Number(process.env.PORT ?? 0));
if (process.send) process.send(url);
else console.log(url);
